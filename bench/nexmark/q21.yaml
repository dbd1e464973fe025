# What is the id of each bid's channel, by its name or its URL?
inputs:
  bid:
    file: ${NEXMARK}/bid.jsonl
    columns: {auction: BIGINT, bidder: BIGINT, price: BIGINT, channel: STRING, url: STRING, ts: TIMESTAMP}
    time: ts
    watermark-wait: 4 s
steps:
  - compute:
      channel_id: CASE LOWER(channel) WHEN 'apple' THEN '0' WHEN 'google' THEN '1' WHEN 'facebook' THEN '2' WHEN 'baidu' THEN '3' ELSE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) END
  - where: channel_id IS NOT NULL
  - select: [auction, bidder, price, channel, channel_id]
