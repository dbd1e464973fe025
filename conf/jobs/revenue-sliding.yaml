# What was the revenue of the last ten minutes, every five minutes?
# Order 160 misses one of its two windows: it is reported late, and counts in the other.
name: revenue-sliding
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
      type: sliding
      size: 10 min
      slide: 5 min
      aggregates:
        orders: count()
        revenue: sum(amount)
