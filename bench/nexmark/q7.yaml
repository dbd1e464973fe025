# Which were the highest bids of each 10 s?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
steps:
  - window: {type: tumbling, size: 10 s, aggregates: {price: max(price)}}
  - join: {with: bid, key: [price], between: [-9999 ms, 0 s]}
  - select: [auction, bidder, price, ts, extra]
