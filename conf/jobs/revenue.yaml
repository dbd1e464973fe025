# What was the revenue in each five minutes?
# Order 160 comes after its window has closed, so it goes to the late output.
name: revenue
inputs:
  orders:
    file: ../data/orders.csv       # a file, folder or glob, relative to this file
    # kafka: {bootstrap-servers: "localhost:9092", topic: orders}    # in place of file
    # when-quiet: advance            # with it: time moves on when the topic is quiet
    columns:                       # only those that the job needs
      order_id: BIGINT
      customer_id: BIGINT
      amount: DECIMAL(12,2)
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min          # how long to wait for orders that are out of order
steps:
  - window:
      type: tumbling
      size: 5 min
      aggregates:
        orders: count()
        revenue: sum(amount)
