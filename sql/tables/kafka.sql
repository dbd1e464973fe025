-- The tables of files.sql, over Kafka and Postgres, at the addresses of docker/compose.yaml.
-- The Postgres tables are in docker/shop.sql. The password is that sample database's.

-- Kafka outputs commit at checkpoints. Without them, a read_committed reader never sees a row.
SET 'execution.checkpointing.interval' = '10 s';
SET 'execution.checkpointing.mode' = 'EXACTLY_ONCE';

-- Each watermark is 1 ms more behind than the wait. Flink closes a window when the watermark reaches
-- its last millisecond, so without that a window would close 1 ms early.
CREATE TEMPORARY TABLE orders (
  order_id BIGINT,
  customer_id BIGINT,
  amount DECIMAL(12, 2),
  event_time TIMESTAMP_LTZ(3),
  read_at AS PROCTIME(),
  WATERMARK FOR event_time AS event_time - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE payments (
  payment_id BIGINT,
  order_id BIGINT,
  paid_at TIMESTAMP_LTZ(3),
  WATERMARK FOR paid_at AS paid_at - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE transactions (
  transaction_id STRING,
  account STRING,
  amount DECIMAL(18, 2),
  event_time TIMESTAMP_LTZ(3),
  read_at AS PROCTIME(),
  WATERMARK FOR event_time AS event_time - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'transactions',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE devices (
  user_id STRING,
  device_id STRING,
  status STRING,
  event_time TIMESTAMP_LTZ(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'devices',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE notifications (
  notification_id BIGINT,
  user_id STRING,
  event_time TIMESTAMP_LTZ(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'notifications',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE cpu (
  host STRING,
  cpu DOUBLE,
  event_time TIMESTAMP_LTZ(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '1' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'cpu',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE customer_changes (
  customer_id BIGINT,
  country STRING,
  since TIMESTAMP_LTZ(3),
  WATERMARK FOR since AS since - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'customer_changes',
  'properties.bootstrap.servers' = 'kafka:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.emit.strategy' = 'on-event',
  'scan.watermark.idle-timeout' = '1 min',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE raw_orders (
  `raw` STRING
) WITH (
  'connector' = 'kafka',
  'properties.bootstrap.servers' = 'kafka:9092',
  'topic' = 'raw_orders',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'raw'
);

CREATE TEMPORARY TABLE customers (
  customer_id BIGINT,
  country STRING,
  PRIMARY KEY (customer_id) NOT ENFORCED
) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://postgres:5432/shop',
  'table-name' = 'customers',
  'username' = 'weir',
  'password' = 'weir',
  'lookup.max-retries' = '3'
);

CREATE TEMPORARY TABLE revenue (
  window_start TIMESTAMP(3),
  window_end TIMESTAMP(3),
  orders BIGINT,
  revenue DECIMAL(38, 2),
  revision BIGINT,
  PRIMARY KEY (window_start, window_end) NOT ENFORCED
) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://postgres:5432/shop',
  'table-name' = 'revenue',
  'username' = 'weir',
  'password' = 'weir'
);

-- Flink's default transaction timeout is above a stock broker's limit. Two jobs that write the same
-- table at once need different prefixes.
CREATE TEMPORARY TABLE balances (
  account STRING,
  balance DECIMAL(38, 2),
  PRIMARY KEY (account) NOT ENFORCED
) WITH (
  'connector' = 'upsert-kafka',
  'properties.bootstrap.servers' = 'kafka:9092',
  'topic' = 'balances',
  'sink.transactional-id-prefix' = 'weir-sql-balances',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'key.format' = 'json',
  'value.format' = 'json'
);

CREATE TEMPORARY TABLE late_orders (
  order_id BIGINT,
  customer_id BIGINT,
  amount DECIMAL(12, 2),
  event_time TIMESTAMP_LTZ(3)
) WITH (
  'connector' = 'kafka',
  'topic' = 'late_orders',
  'sink.transactional-id-prefix' = 'weir-sql-late_orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE parsed_orders (
  order_id BIGINT,
  amount DECIMAL(12, 2),
  event_time TIMESTAMP_LTZ(3)
) WITH (
  'connector' = 'kafka',
  'topic' = 'parsed_orders',
  'sink.transactional-id-prefix' = 'weir-sql-parsed_orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE rejected_orders (
  reason STRING,
  `raw` STRING
) WITH (
  'connector' = 'kafka',
  'topic' = 'rejected_orders',
  'sink.transactional-id-prefix' = 'weir-sql-rejected_orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'sink.delivery-guarantee' = 'exactly-once',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);
