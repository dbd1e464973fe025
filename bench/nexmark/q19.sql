-- key: auction, `rank`
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS `rank` FROM bid) WHERE `rank` <= 10
