# Revenue in each five minutes, where late orders do not matter.
# Order 160 is dropped, but the summary still counts it.
name: revenue-drop-late
inputs:
  orders:
    file: ../data/orders.csv
    columns:
      order_id: BIGINT
      customer_id: BIGINT
      amount: DECIMAL(12,2)
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - window:
      type: tumbling
      size: 5 min
      aggregates:
        orders: count()
        revenue: sum(amount)
outputs:
  late: discard
