# How many orders has each customer made, for how much, and which were they?
name: customer-totals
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
      key: [customer_id]
      ttl: 30 d                    # a customer without orders for this long is forgotten
      aggregates:
        orders: count()
        total: sum(amount)
        average: avg(amount)
        order_ids: collect(order_id)
