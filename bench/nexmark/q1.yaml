# What is each bid in euros?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
steps:
  - compute: {price: 0.908 * price}
