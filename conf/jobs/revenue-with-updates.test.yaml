job: revenue-with-updates.yaml
cases:
  - name: order 160 revises the first window
    expect:
      results:
        - {revenue: 66.00, revision: 2}
        - {revenue: 65.00, revision: 1}
        - {revenue: 25.00, revision: 1}
      counts: {orders: {read: 7, used: 7}}
