# What are the first three folders of each bid's URL?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, channel: STRING, url: STRING, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - compute:
      dir1: SPLIT_INDEX(url, '/', 3)
      dir2: SPLIT_INDEX(url, '/', 4)
      dir3: SPLIT_INDEX(url, '/', 5)
  - select: [auction, bidder, price, channel, dir1, dir2, dir3]
