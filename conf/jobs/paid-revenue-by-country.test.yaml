job: paid-revenue-by-country.yaml
cases:
  - name: only paid orders count
    expect:
      results:
        - {country: US, orders: 2, revenue: 75.00}
        - {country: DE, orders: 1, revenue: 9.00}
        - {country: IN, orders: 1, revenue: 12.00}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1, unmatched: 2}}
