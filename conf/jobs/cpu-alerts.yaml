# Which hosts are under sustained load, and which have gone silent?
# One reading of 100% on web-1 is no alert. db-1 fires once and resolves once. cache-1 stops reporting.
name: cpu-alerts
inputs:
  cpu:
    file: ../data/cpu.csv
    columns:
      host: STRING
      cpu: DOUBLE
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 1 min
steps:
  - alert:
      key: [host]
      value: cpu
      average-over: 5 min
      every: 1 min
      min-samples: 3
      above: 90
      clear-below: 60              # lower than above, so that an alert does not flap
      for: 1 min
      no-data-after: 5 min
