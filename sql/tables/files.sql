-- The sample tables, over files. Outputs are printed. Their columns are in sql/init.sql.
-- Paths are relative to the SQL client's folder; `weir sql` finds them from anywhere.

CREATE TEMPORARY TABLE orders WITH ('file' = 'sql/data/orders.jsonl') LIKE samples.orders;
CREATE TEMPORARY TABLE payments WITH ('file' = 'sql/data/payments.jsonl') LIKE samples.payments;
CREATE TEMPORARY TABLE transactions WITH ('file' = 'sql/data/transactions.jsonl') LIKE samples.transactions;
CREATE TEMPORARY TABLE devices WITH ('file' = 'sql/data/devices.jsonl') LIKE samples.devices;
CREATE TEMPORARY TABLE notifications WITH ('file' = 'sql/data/notifications.jsonl') LIKE samples.notifications;
CREATE TEMPORARY TABLE cpu WITH ('file' = 'sql/data/cpu.jsonl') LIKE samples.cpu;
CREATE TEMPORARY TABLE customer_changes WITH ('file' = 'sql/data/customer_changes.jsonl') LIKE samples.customer_changes;
CREATE TEMPORARY TABLE raw_orders WITH ('file' = 'sql/data/raw_orders.jsonl') LIKE samples.raw_orders;

CREATE TEMPORARY TABLE customers WITH ('connector' = 'weir-lookup-file', 'path' = 'sql/data/customers.jsonl', 'format' = 'json') LIKE samples.customers;
CREATE TEMPORARY TABLE revenue WITH ('connector' = 'print', 'print-identifier' = 'revenue') LIKE samples.revenue;
CREATE TEMPORARY TABLE balances WITH ('connector' = 'print', 'print-identifier' = 'balances') LIKE samples.balances;
CREATE TEMPORARY TABLE late_orders WITH ('connector' = 'print', 'print-identifier' = 'late_orders') LIKE samples.late_orders;
CREATE TEMPORARY TABLE parsed_orders WITH ('connector' = 'print', 'print-identifier' = 'parsed_orders') LIKE samples.parsed_orders;
CREATE TEMPORARY TABLE rejected_orders WITH ('connector' = 'print', 'print-identifier' = 'rejected_orders') LIKE samples.rejected_orders;
