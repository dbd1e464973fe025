job: funnel-by-pattern.yaml
cases:
  - name: only ann does all three in turn
    expect:
      results:
        - {user_id: ann}
      counts: {clicks: {read: 10, used: 10}}
