# Revenue in each five minutes, corrected when a late order comes.
# The 10:00 window leaves as 51.00, and order 160 revises it to 66.00.
name: revenue-with-updates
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
      allowed-lateness: 5 min      # how long a window stays open after its result has left
      aggregates:
        orders: count()
        revenue: sum(amount)
