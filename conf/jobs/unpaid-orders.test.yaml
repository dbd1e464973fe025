job: unpaid-orders.yaml
cases:
  - name: orders 114 and 161 have no payment
    expect:
      results:
        - {order_id: 110, payment_id: 1}
        - {order_id: 111, payment_id: 3}
        - {order_id: 112, payment_id: 4}
        - {order_id: 113, payment_id: 2}
        - {order_id: 114, payment_id: null}
        - {order_id: 161, payment_id: null}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1, unmatched: 2}}
