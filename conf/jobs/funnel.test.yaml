job: funnel.yaml
cases:
  - name: a stage counts only after the one before
    expect:
      results:
        - {viewed: 3, carted: 2, bought: 1}
      counts: {clicks: {read: 10, used: 10}}
