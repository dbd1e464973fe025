job: card-velocity.yaml
cases:
  - name: swipe 4 counts before swipe 3
    expect:
      results:
        - {swipe_id: 3, swipes: 3, cities: 3, last_city: Lille}
      counts: {swipes: {read: 7, used: 7}}
