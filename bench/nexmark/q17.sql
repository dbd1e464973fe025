-- key: auction, dt
SELECT auction, dt,
  COUNT(*) AS bids,
  COUNT(*) FILTER (WHERE price < 10000) AS low_bids,
  COUNT(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS mid_bids,
  COUNT(*) FILTER (WHERE price >= 1000000) AS high_bids,
  MIN(price) AS lowest,
  MAX(price) AS highest,
  AVG(CAST(price AS DECIMAL(19, 0))) AS mean,
  SUM(price) AS total
FROM (SELECT *, DATE_FORMAT(ts, 'yyyy-MM-dd') AS dt FROM bid) GROUP BY auction, dt
