# Which auctions had the most bids in the last 10 s, every 2 s?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
streams:
  counts:
    steps:
      - window: {type: sliding, size: 10 s, slide: 2 s, key: [auction], aggregates: {bids: count()}}
  most:
    from: counts
    steps:
      - window: {type: tumbling, size: 2 s, aggregates: {bids: max(bids)}}
from: most
steps:
  - join: {with: counts, key: [window_end, bids], between: [0 s, 0 s]}
  - select: [window_end, auction, bids]
