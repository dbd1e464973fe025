# At what time of day were the large bids made, and how many c are in their notes?
functions:
  count_char: {class: dev.weir.bench.CountChar}
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
steps:
  - compute: {price: 0.908 * price}
  - where: price > 1000000 AND price < 50000000
  - compute:
      part: CASE WHEN HOUR(ts) BETWEEN 8 AND 18 THEN 'day' WHEN HOUR(ts) <= 6 OR HOUR(ts) >= 20 THEN 'night' ELSE 'other' END
      letters: count_char(extra, 'c')
