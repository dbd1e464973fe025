-- The sample tables, over files. Outputs are printed. kafka.sql declares the same tables.
-- `weir sql` finds sql/data/ by itself; for a cluster, make the paths absolute.

-- A watermark after every row, so that what is late does not depend on how fast a file is read.
SET 'pipeline.auto-watermark-interval' = '0';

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
  'connector' = 'filesystem',
  'path' = 'sql/data/orders.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE payments (
  payment_id BIGINT,
  order_id BIGINT,
  paid_at TIMESTAMP_LTZ(3),
  WATERMARK FOR paid_at AS paid_at - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'sql/data/payments.jsonl',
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
  'connector' = 'filesystem',
  'path' = 'sql/data/transactions.jsonl',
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
  'connector' = 'filesystem',
  'path' = 'sql/data/devices.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE notifications (
  notification_id BIGINT,
  user_id STRING,
  event_time TIMESTAMP_LTZ(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'sql/data/notifications.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE cpu (
  host STRING,
  cpu DOUBLE,
  event_time TIMESTAMP_LTZ(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '1' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'sql/data/cpu.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE customer_changes (
  customer_id BIGINT,
  country STRING,
  since TIMESTAMP_LTZ(3),
  WATERMARK FOR since AS since - INTERVAL '3' MINUTE - INTERVAL '0.001' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'sql/data/customer_changes.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY TABLE raw_orders (
  `raw` STRING
) WITH (
  'connector' = 'filesystem',
  'path' = 'sql/data/raw_orders.jsonl',
  'format' = 'raw'
);

CREATE TEMPORARY TABLE customers (
  customer_id BIGINT,
  country STRING,
  PRIMARY KEY (customer_id) NOT ENFORCED
) WITH (
  'connector' = 'weir-lookup-file',
  'path' = 'sql/data/customers.jsonl',
  'format' = 'json'
);

CREATE TEMPORARY TABLE revenue (
  window_start TIMESTAMP(3),
  window_end TIMESTAMP(3),
  orders BIGINT,
  revenue DECIMAL(38, 2),
  revision BIGINT,
  PRIMARY KEY (window_start, window_end) NOT ENFORCED
) WITH ('connector' = 'print', 'print-identifier' = 'revenue');

CREATE TEMPORARY TABLE balances (
  account STRING,
  balance DECIMAL(38, 2),
  PRIMARY KEY (account) NOT ENFORCED
) WITH ('connector' = 'print', 'print-identifier' = 'balances');

CREATE TEMPORARY TABLE late_orders (
  order_id BIGINT,
  customer_id BIGINT,
  amount DECIMAL(12, 2),
  event_time TIMESTAMP_LTZ(3)
) WITH ('connector' = 'print', 'print-identifier' = 'late_orders');

CREATE TEMPORARY TABLE parsed_orders (
  order_id BIGINT,
  amount DECIMAL(12, 2),
  event_time TIMESTAMP_LTZ(3)
) WITH ('connector' = 'print', 'print-identifier' = 'parsed_orders');

CREATE TEMPORARY TABLE rejected_orders (
  reason STRING,
  `raw` STRING
) WITH ('connector' = 'print', 'print-identifier' = 'rejected_orders');
