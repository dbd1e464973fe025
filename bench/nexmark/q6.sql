-- For DuckDB: Flink cannot plan it. The mean is rounded half up to six places, in integers.
SELECT id, seller, ((2000000 * SUM(won) OVER w + COUNT(*) OVER w) // (2 * COUNT(*) OVER w))::DECIMAL(28, 0) * 0.000001 AS mean
FROM (SELECT id, seller, expires, MAX(price) AS won FROM auction JOIN bid ON id = bid.auction AND ts BETWEEN opened AND expires GROUP BY ALL)
WINDOW w AS (PARTITION BY seller ORDER BY expires, id ROWS 9 PRECEDING)
