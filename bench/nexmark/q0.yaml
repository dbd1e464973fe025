# Which bids are there?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
