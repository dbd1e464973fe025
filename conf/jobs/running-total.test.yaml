job: running-total.yaml
cases:
  - name: every order counts
    expect:
      results:
        - {order_id: 161, total: 156.00, revision: 7}
      counts: {orders: {read: 7, used: 7}}
