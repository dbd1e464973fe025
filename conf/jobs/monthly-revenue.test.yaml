job: monthly-revenue.yaml
cases:
  - name: months end at midnight in Berlin
    expect:
      results:
        - {window_end: 2026-02-01, revenue: 200.00}
        - {window_end: 2026-03-01, revenue: 245.50}
        - {window_end: 2026-04-01, revenue: 10.00}
      counts: {invoices: {read: 5, used: 5}}
