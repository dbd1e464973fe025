# How many bids did each bidder make in each 10 s?
# Nexmark asks it of processing time, which has no answer to compare; both sides use event time.
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {bidder: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - window: {type: tumbling, size: 10 s, key: [bidder], aggregates: {bids: count()}}
