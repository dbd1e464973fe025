# How slow were the typical and the slowest requests to each path, in each minute?
name: latency-percentiles
inputs:
  requests:
    file: ../data/requests.csv
    columns:
      path: STRING
      status: INT
      millis: INT
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 10 s
steps:
  - window:
      type: tumbling
      size: 1 min
      key: [path]
      aggregates:
        p50: percentile(millis, 0.5)
        p95: percentile(millis, 0.95)
        errors: count() FILTER (WHERE status >= 500)
        slowest_at: max_by(event_time, millis)
