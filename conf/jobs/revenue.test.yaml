job: revenue.yaml
cases:
  - name: order 160 comes after its window has closed
    expect:
      results:
        - {orders: 3, revenue: 51.00}
        - {orders: 2, revenue: 65.00}
        - {orders: 1, revenue: 25.00}
      late: [{order_id: 160}]
      counts: {orders: {read: 7, used: 6, late: 1}}
  - name: a slow partition makes no order late
    inputs:
      orders:
        - [{order_id: 1, amount: 5, event_time: 2026-01-22 10:30}]
        - [{order_id: 2, amount: 9, event_time: 2026-01-22 10:01}]
    expect:
      results: [{window_start: 2026-01-22 10:00, revenue: 9}, {revenue: 5}]
      late: []
