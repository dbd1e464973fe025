SELECT bid.auction, bidder, price, channel, url, CAST(ts AS TIMESTAMP_LTZ(3)) AS ts, extra,
  item, description, initial_bid, reserve, CAST(opened AS TIMESTAMP_LTZ(3)) AS opened, expires, seller, category
FROM bid JOIN auction ON bid.auction = id WHERE category = 10
