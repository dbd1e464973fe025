job: revenue-cumulating.yaml
cases:
  - name: order 160 counts from the second step on
    expect:
      results:
        - {revenue: 51.00}
        - {revenue: 131.00}
        - {revenue: 131.00}
        - {revenue: 25.00}
        - {revenue: 25.00}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1}}
