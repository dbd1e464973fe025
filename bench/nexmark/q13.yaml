# Which row of a side table goes with each bid?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
  side:
    file: ${NEXMARK}/side.jsonl
    columns: {slot: BIGINT, label: STRING}
from: bid
steps:
  - compute: {slot: "MOD(auction, 10000)"}
  - lookup: {table: side, key: [slot], take: [label]}
