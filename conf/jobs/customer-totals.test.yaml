job: customer-totals.yaml
cases:
  - name: each customer has an average and a list
    expect:
      results:
        - {average: 37.5, order_ids: [110, 112]}
        - {average: 9, order_ids: [111]}
        - {average: 18.5, order_ids: [113, 161]}
        - {average: 20, order_ids: [114]}
        - {average: 15, order_ids: [160]}
      counts: {orders: {read: 7, used: 7}}
