-- key: category
SELECT category, AVG(CAST(won AS DECIMAL(19, 0))) AS mean
FROM (SELECT category, MAX(price) AS won FROM auction JOIN bid ON id = bid.auction AND ts BETWEEN opened AND expires GROUP BY id, category)
GROUP BY category
