-- Which records are malformed, and why?
-- Flink's JSON format either fails on them or turns them into nulls. Reading raw text loses nothing.
CREATE TEMPORARY VIEW fields AS
SELECT
  `raw`,
  TRY_CAST(JSON_VALUE(`raw`, '$.order_id') AS BIGINT) AS order_id,
  TRY_CAST(JSON_VALUE(`raw`, '$.amount') AS DECIMAL(12, 2)) AS amount,
  WEIR_PARSE_TIME(JSON_VALUE(`raw`, '$.event_time')) AS event_time
FROM raw_orders;

CREATE TEMPORARY VIEW checked AS
SELECT *, CASE
  WHEN `raw` IS NULL OR `raw` IS NOT JSON OBJECT THEN 'not a JSON object'
  WHEN order_id IS NULL THEN 'order_id is missing or not a BIGINT'
  WHEN amount IS NULL THEN 'amount is missing or not a DECIMAL(12, 2)'
  WHEN event_time IS NULL THEN 'event_time is missing or not a time'
  WHEN event_time > CURRENT_TIMESTAMP + INTERVAL '1' HOUR THEN 'event_time is in the future'
END AS reason
FROM fields;

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO parsed_orders SELECT order_id, amount, event_time FROM checked WHERE reason IS NULL;
  INSERT INTO rejected_orders SELECT reason, `raw` FROM checked WHERE reason IS NOT NULL;
END;
