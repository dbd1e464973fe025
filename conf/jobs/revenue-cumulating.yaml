# What is the revenue of this quarter of an hour so far, every five minutes?
# For "today so far", write size: 1 d and set time-zone.
name: revenue-cumulating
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
      type: cumulating
      size: 15 min
      step: 5 min
      aggregates:
        orders: count()
        revenue: sum(amount)
