# Which bids are on auctions of category 10, with those auctions?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, channel: STRING, url: STRING, ts: TIMESTAMP, extra: STRING}
    time: ts
    watermark-wait: 4 s
  auction:
    file: ${NEXMARK}/auction.jsonl
    columns: {id: BIGINT, item: STRING, description: STRING, initial_bid: BIGINT, reserve: BIGINT, opened: TIMESTAMP, expires: TIMESTAMP, seller: BIGINT, category: BIGINT}
    time: opened
    watermark-wait: 4 s
streams:
  tenth:
    from: auction
    steps:
      - where: category = 10
from: bid
steps:
  - join: {with: tenth, key: {auction: id}, between: [-365 d, 365 d]}
