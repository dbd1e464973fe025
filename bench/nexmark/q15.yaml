# How many bids, bidders and auctions were there each day, in all and in three bands of price?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - compute:
      dt: DATE_FORMAT(ts, 'yyyy-MM-dd')
  - running:
      key: [dt]
      ttl: forever
      emit-every: 5 s
      aggregates:
        bids: count()
        low_bids: count() FILTER (WHERE price < 10000)
        mid_bids: count() FILTER (WHERE price >= 10000 AND price < 1000000)
        high_bids: count() FILTER (WHERE price >= 1000000)
        bidders: count_distinct(bidder)
        low_bidders: count_distinct(bidder) FILTER (WHERE price < 10000)
        mid_bidders: count_distinct(bidder) FILTER (WHERE price >= 10000 AND price < 1000000)
        high_bidders: count_distinct(bidder) FILTER (WHERE price >= 1000000)
        auctions: count_distinct(auction)
        low_auctions: count_distinct(auction) FILTER (WHERE price < 10000)
        mid_auctions: count_distinct(auction) FILTER (WHERE price >= 10000 AND price < 1000000)
        high_auctions: count_distinct(auction) FILTER (WHERE price >= 1000000)
