-- key: id
SELECT id, item, description, initial_bid, reserve, seller, category, opened, expires, bidder, price, ts FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY price DESC, ts, bidder) AS place FROM (
    SELECT id, item, description, initial_bid, reserve, seller, category, CAST(opened AS TIMESTAMP_LTZ(3)) AS opened, expires, bidder, price, CAST(ts AS TIMESTAMP_LTZ(3)) AS ts
    FROM auction JOIN bid ON id = bid.auction AND ts BETWEEN opened AND expires))
WHERE place = 1
