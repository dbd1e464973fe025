# From which country is each order?
# Customer 6 is unknown, so order 160 has a null country and is counted as unmatched.
name: orders-with-country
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
