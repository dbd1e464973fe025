# What was the revenue of each minute, each hour and each day?
# Order 160 comes out of order and revises its minute. The hour counts that minute once.
name: rollup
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
streams:
  minutes:
    from: orders
    steps:
      - window:
          type: tumbling
          size: 1 min
          allowed-lateness: 5 min
          aggregates: {orders: count(), revenue: sum(amount)}
  hours:
    from: minutes
    steps:
      - window: {type: tumbling, size: 1 h, aggregates: {orders: sum(orders), revenue: sum(revenue)}}
from: hours
steps:
  - window: {type: tumbling, size: 1 d, aggregates: {orders: sum(orders), revenue: sum(revenue)}}
# A stream that another reads is written only if it has an output:
# outputs:
#   minutes: {file: out/minutes}
#   hours: {file: out/hours}
