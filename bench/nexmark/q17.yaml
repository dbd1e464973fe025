# How many bids did each auction have each day, and of what prices?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - compute:
      dt: DATE_FORMAT(ts, 'yyyy-MM-dd')
  - running:
      key: [auction, dt]
      ttl: forever
      emit-every: 5 s
      aggregates:
        bids: count()
        low_bids: count() FILTER (WHERE price < 10000)
        mid_bids: count() FILTER (WHERE price >= 10000 AND price < 1000000)
        high_bids: count() FILTER (WHERE price >= 1000000)
        lowest: min(price)
        highest: max(price)
        mean: avg(price)
        total: sum(price)
