job: cpu-alerts.yaml
cases:
  - name: a spike is no alert, but load and silence are
    expect:
      results:
        - {host: db-1, state: firing, at: 2026-01-22 10:10}
        - {host: db-1, state: resolved, at: 2026-01-22 10:15}
        - {host: cache-1, state: no-data, at: 2026-01-22 10:10}
      counts: {cpu: {read: 42, used: 42}}
