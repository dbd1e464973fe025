job: revenue-by-country.yaml
cases:
  - name: each country has its own windows
    expect:
      results:
        - {country: US, revenue: 30.00}
        - {country: DE, revenue: 9.00}
        - {country: IN, revenue: 12.00}
        - {country: US, revenue: 65.00}
        - {country: IN, revenue: 25.00}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1}}
