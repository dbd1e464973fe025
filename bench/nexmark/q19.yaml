# Which are each auction's ten highest bids?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, channel: STRING, url: STRING, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
steps:
  - top: {n: 10, key: [auction], by: [price desc], ttl: forever}
