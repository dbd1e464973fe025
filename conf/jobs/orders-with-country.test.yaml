job: orders-with-country.yaml
cases:
  - name: customer 6 is unknown
    expect:
      results:
        - {order_id: 110, country: US}
        - {order_id: 111, country: DE}
        - {order_id: 112, country: US}
        - {order_id: 113, country: IN}
        - {order_id: 114, country: US}
        - {order_id: 160, country: null}
        - {order_id: 161, country: IN}
      counts: {orders: {read: 7, used: 7, unmatched: 1}}
