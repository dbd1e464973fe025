job: order-lines.yaml
cases:
  - name: an order without lines is filtered
    expect:
      results:
        - {sku: pot, revenue: 24.00}
        - {sku: tea, revenue: 15.00}
        - {sku: spoon, revenue: 1.20}
        - {sku: mug, revenue: 13.25}
      counts: {orders: {read: 4, used: 3, filtered: 1}}
