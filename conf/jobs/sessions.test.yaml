job: sessions.yaml
cases:
  - name: customer 1 makes one visit, and customer 3 two
    expect:
      results:
        - {customer_id: 1, revenue: 75.00}
        - {customer_id: 2, revenue: 9.00}
        - {customer_id: 3, revenue: 12.00}
        - {customer_id: 3, revenue: 25.00}
        - {customer_id: 4, revenue: 20.00}
        - {customer_id: 6, revenue: 15.00}
      counts: {orders: {read: 7, used: 7}}
