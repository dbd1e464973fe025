# Which bids are there, in folders by day and minute?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
steps:
  - compute:
      dt: DATE_FORMAT(ts, 'yyyy-MM-dd')
      hm: DATE_FORMAT(ts, 'HH-mm')
