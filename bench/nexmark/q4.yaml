# What is the mean winning price of each category?
inputs:
  auction:
    file: ${NEXMARK}/auction.jsonl
    columns: {id: BIGINT, category: BIGINT, expires: TIMESTAMP, opened: TIMESTAMP}
    time: opened
    watermark-wait: 4 s
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
from: auction
steps:
  - join: {with: bid, key: {id: auction}, between: [-365 d, 365 d], time: latest, where: ts BETWEEN opened AND expires}
  - running: {key: [id, category], ttl: forever, emit-every: 5 s, aggregates: {won: max(price)}}
  - running: {key: [category], emit-every: 5 s, aggregates: {mean: avg(won)}}
