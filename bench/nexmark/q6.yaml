# What is each seller's mean price over their last ten closed auctions?
# An auction's event time is here its end, and none lasts a minute.
inputs:
  auction:
    file: ${NEXMARK}/auction.jsonl
    columns: {id: BIGINT, seller: BIGINT, opened: TIMESTAMP, expires: TIMESTAMP}
    time: expires
    watermark-wait: 4 s
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
from: auction
steps:
  - join: {with: bid, key: {id: auction}, between: [-1 min, 0 s], where: ts >= opened}
  - window: {type: tumbling, size: 1 ms, key: [id, seller], aggregates: {won: max(price)}}
  - trailing: {key: [seller], rows: 10, ttl: forever, aggregates: {mean: avg(won)}}
  - select: [id, seller, mean]
