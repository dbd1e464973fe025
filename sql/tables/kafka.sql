-- The tables of files.sql, over Kafka and Postgres, at the addresses of docker/compose.yaml.
-- The Postgres tables are in docker/shop.sql. The password is that sample database's.

-- Kafka outputs commit at checkpoints. Without them, a read_committed reader never sees a row.
SET 'execution.checkpointing.interval' = '10 s';
SET 'execution.checkpointing.mode' = 'EXACTLY_ONCE';

CREATE TEMPORARY TABLE orders WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'orders') LIKE samples.orders;
CREATE TEMPORARY TABLE payments WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'payments') LIKE samples.payments;
CREATE TEMPORARY TABLE transactions WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'transactions') LIKE samples.transactions;
CREATE TEMPORARY TABLE devices WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'devices') LIKE samples.devices;
CREATE TEMPORARY TABLE notifications WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'notifications') LIKE samples.notifications;
CREATE TEMPORARY TABLE cpu WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'cpu') LIKE samples.cpu;
CREATE TEMPORARY TABLE customer_changes WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'customer_changes') LIKE samples.customer_changes;
CREATE TEMPORARY TABLE raw_orders WITH ('kafka.bootstrap-servers' = 'kafka:9092', 'kafka.topic' = 'raw_orders') LIKE samples.raw_orders;

CREATE TEMPORARY TABLE customers WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://postgres:5432/shop',
  'table-name' = 'customers',
  'username' = 'weir',
  'password' = 'weir',
  'lookup.max-retries' = '3'
) LIKE samples.customers;

CREATE TEMPORARY TABLE revenue WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://postgres:5432/shop',
  'table-name' = 'revenue',
  'username' = 'weir',
  'password' = 'weir'
) LIKE samples.revenue;

-- Flink's default transaction timeout is above a stock broker's limit. Two jobs that write the same
-- table at once need different prefixes.
CREATE TEMPORARY TABLE balances WITH (
  'connector' = 'upsert-kafka',
  'properties.bootstrap.servers' = 'kafka:9092',
  'topic' = 'balances',
  'sink.transactional-id-prefix' = 'weir-sql-balances',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'key.format' = 'json',
  'value.format' = 'json',
  'value.json.encode.decimal-as-plain-number' = 'true'
) LIKE samples.balances;

CREATE TEMPORARY TABLE late_orders WITH (
  'connector' = 'kafka',
  'topic' = 'late_orders',
  'sink.transactional-id-prefix' = 'weir-sql-late_orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json',
  'json.encode.decimal-as-plain-number' = 'true',
  'json.timestamp-format.standard' = 'ISO-8601'
) LIKE samples.late_orders;

CREATE TEMPORARY TABLE parsed_orders WITH (
  'connector' = 'kafka',
  'topic' = 'parsed_orders',
  'sink.transactional-id-prefix' = 'weir-sql-parsed_orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json',
  'json.encode.decimal-as-plain-number' = 'true',
  'json.timestamp-format.standard' = 'ISO-8601'
) LIKE samples.parsed_orders;

CREATE TEMPORARY TABLE rejected_orders WITH (
  'connector' = 'kafka',
  'topic' = 'rejected_orders',
  'sink.transactional-id-prefix' = 'weir-sql-rejected_orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
) LIKE samples.rejected_orders;
