# What was the revenue from each country in each five minutes?
name: revenue-by-country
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
  customers:
    file: ../data/customers.csv
    # jdbc: {url: "jdbc:postgresql://localhost/shop", table: customers, user: weir, password: "${PGPASSWORD}"}
    # kafka: {bootstrap-servers: "localhost:9092", topic: customers}
    columns:
      customer_id: BIGINT
      country: STRING
from: orders
steps:
  - lookup:
      table: customers
      key: [customer_id]
      take: [country]
  - window:
      type: tumbling
      size: 5 min
      key: [country]
      aggregates:
        orders: count()
        revenue: sum(amount)
