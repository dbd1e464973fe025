# Which bids are on every 123rd auction?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - where: MOD(auction, 123) = 0
  - select: [auction, price]
