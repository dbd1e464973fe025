job: revenue-drop-late.yaml
cases:
  - name: order 160 is counted
    expect:
      results:
        - {orders: 3, revenue: 51.00}
        - {orders: 2, revenue: 65.00}
        - {orders: 1, revenue: 25.00}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1}}
