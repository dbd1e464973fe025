# Which orders are worth 10.00 or more, and what is the tax on them?
# Conditions and new columns are Flink SQL expressions.
name: large-orders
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
  - where: amount >= 10.00
  - compute:
      tax: CAST(amount * 0.19 AS DECIMAL(12,2))
