# What was each bidder's last bid on each auction?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, channel: STRING, url: STRING, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
steps:
  - running: {key: [bidder, auction], keep: [price, channel, url, ts, extra], ttl: forever, emit-every: 5 s, aggregates: {bids: count()}}
