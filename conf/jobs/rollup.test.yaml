job: rollup.yaml
cases:
  - name: a revised minute counts once
    expect:
      results:
        - {orders: 7, revenue: 156.00}
      counts: {orders: {read: 7, used: 7}}
