# Who viewed a product, put it in the cart and bought it, all within twenty minutes?
# The sql step runs any Flink SQL query. Its stream is `input`, whose time attribute is row_time.
name: funnel-by-pattern
inputs:
  clicks:
    file: ../data/clicks.csv
    columns:
      user_id: STRING
      action: STRING
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - sql: |
      SELECT * FROM input MATCH_RECOGNIZE (
        PARTITION BY user_id ORDER BY row_time
        MEASURES viewed.event_time AS viewed_at, MATCH_ROWTIME(row_time) AS bought_at
        AFTER MATCH SKIP PAST LAST ROW
        PATTERN (viewed carted bought) WITHIN INTERVAL '20' MINUTE
        DEFINE viewed AS action = 'view', carted AS action = 'cart', bought AS action = 'buy')
