# What was the revenue from each country in each hour, counting only orders paid within five minutes?
name: paid-revenue-by-country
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
  payments:
    file: ../data/payments.csv
    columns:
      payment_id: BIGINT
      order_id: BIGINT
      paid_at: TIMESTAMP
    time: paid_at
    watermark-wait: 3 min
  customers:
    file: ../data/customers.csv
    columns:
      customer_id: BIGINT
      country: STRING
from: orders
steps:
  - lookup: {table: customers, key: [customer_id], take: [country]}
  - join: {with: payments, key: [order_id], between: [0 s, 5 min]}
  - window:                        # by the order's time; the join's time: latest would take the payment's
      type: tumbling
      size: 1 h
      key: [country]
      aggregates:
        orders: count()
        revenue: sum(amount)
