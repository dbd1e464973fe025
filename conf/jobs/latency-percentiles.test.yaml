job: latency-percentiles.yaml
cases:
  - name: one slow request shows in p95 alone
    expect:
      results:
        - {path: /cart, p50: 44, p95: 2900, errors: 1}
        - {path: /search, p50: 101, p95: 310, errors: 0}
      counts: {requests: {read: 10, used: 10}}
