# What did each customer spend in one visit?
# A visit ends after five minutes without an order.
name: sessions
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
      type: session
      gap: 5 min
      key: [customer_id]
      aggregates:
        orders: count()
        revenue: sum(amount)
