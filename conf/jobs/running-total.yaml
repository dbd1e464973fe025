# What is the revenue so far, after each order?
name: running-total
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
  - running:
      keep: [order_id]             # shown from the order that made each result
      ttl: forever                 # there is one key, so its state stays small
      aggregates:
        total: sum(amount)
