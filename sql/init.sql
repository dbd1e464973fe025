-- Registers Weir's functions. Give the SQL client the jar too: sql-client.sh -j weir-udf.jar -i ...
CREATE TEMPORARY SYSTEM FUNCTION WEIR_TUMBLE AS 'dev.weir.udf.Tumble';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_SLIDE AS 'dev.weir.udf.Slide';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_CUMULATE AS 'dev.weir.udf.Cumulate';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_SESSION AS 'dev.weir.udf.Session';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_INTERVAL_JOIN AS 'dev.weir.udf.IntervalJoin';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_ATTACH_ACTIVE AS 'dev.weir.udf.AttachActive';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_ALERT AS 'dev.weir.udf.Alert';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_PRODUCT AS 'dev.weir.udf.Product';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_ACTIVE_SET AS 'dev.weir.udf.ActiveSet';
CREATE TEMPORARY SYSTEM FUNCTION WEIR_PARSE_TIME AS 'dev.weir.udf.ParseTime';

-- Without this, days would start at the midnight of whichever machine plans the query.
SET 'table.local-time-zone' = 'UTC';
