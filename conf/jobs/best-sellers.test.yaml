job: best-sellers.yaml
cases:
  - name: the spoon is fourth
    expect:
      results:
        - {rank: 1, sku: pot, revenue: 24.00}
        - {rank: 2, sku: tea, revenue: 15.00}
        - {rank: 3, sku: mug, revenue: 9.00}
        - {rank: 1, sku: mug, revenue: 4.25}
      counts: {orders: {read: 4, used: 3, filtered: 1}}
