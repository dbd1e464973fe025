# How many bids did each bidder make in each session?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {bidder: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - window: {type: session, gap: 10 s, key: [bidder], aggregates: {bids: count()}}
