# Who joined and opened an auction in the same 10 s?
inputs:
  person:
    file: ${NEXMARK}/person.jsonl
    columns: {id: BIGINT, name: STRING, joined: TIMESTAMP}
    time: joined
    watermark-wait: 4 s
  auction:
    file: ${NEXMARK}/auction.jsonl
    columns: {seller: BIGINT, opened: TIMESTAMP}
    time: opened
    watermark-wait: 4 s
streams:
  sellers:
    from: auction
    steps:
      - window: {type: tumbling, size: 10 s, key: [seller], aggregates: {auctions: count()}}
from: person
steps:
  - window: {type: tumbling, size: 10 s, key: [id, name], aggregates: {times: count()}}
  - join: {with: sellers, key: {id: seller, window_start: window_start}, between: [0 s, 0 s]}
  - select: [id, name, window_start]
