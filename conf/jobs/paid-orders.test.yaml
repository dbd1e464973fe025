job: paid-orders.yaml
cases:
  - name: the payment of order 161 is a second too late
    expect:
      results:
        - {order_id: 110, payment_id: 1}
        - {order_id: 111, payment_id: 3}
        - {order_id: 112, payment_id: 4}
        - {order_id: 113, payment_id: 2}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1, unmatched: 2}}
