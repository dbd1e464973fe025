# Which orders were paid within five minutes?
name: paid-orders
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
from: orders
steps:
  - join:
      with: payments
      key: [order_id]
      between: [0 s, 5 min]        # the payment's time minus the order's
      type: inner
