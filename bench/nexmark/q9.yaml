# Which is each auction's winning bid?
inputs:
  auction:
    file: ${NEXMARK}/auction.jsonl
    columns: {id: BIGINT, item: STRING, description: STRING, initial_bid: BIGINT, reserve: BIGINT, opened: TIMESTAMP, expires: TIMESTAMP, seller: BIGINT, category: BIGINT}
    time: opened
    watermark-wait: 4 s
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
from: auction
steps:
  - join: {with: bid, key: {id: auction}, between: [-365 d, 365 d], time: latest, where: ts BETWEEN opened AND expires}
  - top: {n: 1, key: [id], by: [price desc, ts, bidder], ttl: forever}
