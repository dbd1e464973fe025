-- Which orders were paid within five minutes?
-- Each row is stamped with its own input's watermark, so lateness does not depend on the other's speed.
CREATE TEMPORARY VIEW stamped_orders AS
SELECT order_id, amount, event_time, CURRENT_WATERMARK(event_time) AS stamp FROM orders;

CREATE TEMPORARY VIEW stamped_payments AS
SELECT order_id, payment_id, paid_at, CURRENT_WATERMARK(paid_at) AS stamp FROM payments;

SELECT order_id, amount, payment_id, change
FROM WEIR_INTERVAL_JOIN(
  left_input => TABLE stamped_orders PARTITION BY order_id,
  right_input => TABLE stamped_payments PARTITION BY order_id,
  left_time => DESCRIPTOR(event_time),
  right_time => DESCRIPTOR(paid_at),
  lower_bound => INTERVAL '0' MINUTE,
  upper_bound => INTERVAL '5' MINUTE,
  join_type => 'inner',
  left_stamp => DESCRIPTOR(stamp),
  right_stamp => DESCRIPTOR(stamp));
