# What was the revenue from each country in each five minutes? From Kafka to Postgres, left running.
name: revenue-by-country
inputs:
  orders:
    kafka: {bootstrap-servers: "${KAFKA:-kafka:9092}", topic: orders}
    columns:
      order_id: BIGINT
      customer_id: BIGINT
      amount: DECIMAL(12,2)
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
    when-quiet: advance            # so that the last window closes when no more orders come
  customers:
    jdbc: &shop
      url: "${POSTGRES:-jdbc:postgresql://postgres:5432/shop}"
      user: weir
      password: "${PGPASSWORD}"
      table: customers
    columns:
      customer_id: BIGINT
      country: STRING
from: orders
steps:
  - lookup: {table: customers, key: [customer_id], take: [country]}
  - window:
      type: tumbling
      size: 5 min
      key: [country]
      allowed-lateness: 5 min
      aggregates: {orders: count(), revenue: sum(amount)}
outputs:
  results:
    jdbc: {<<: *shop, table: revenue_by_country}
  late:
    jdbc: {<<: *shop, table: revenue_late}
  rejected:
    jdbc: {<<: *shop, table: revenue_rejected}
