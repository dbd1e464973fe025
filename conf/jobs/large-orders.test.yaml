job: large-orders.yaml
cases:
  - name: order 111 is too small
    expect:
      results:
        - {order_id: 110, tax: 5.70}
        - {order_id: 112, tax: 8.55}
        - {order_id: 113, tax: 2.28}
        - {order_id: 114, tax: 3.80}
        - {order_id: 160, tax: 2.85}
        - {order_id: 161, tax: 4.75}
      counts: {orders: {read: 7, used: 6, filtered: 1}}
