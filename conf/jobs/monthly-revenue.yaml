# What was the revenue of each calendar month in Berlin?
# Invoice 3 is from half past midnight on 1 February there.
name: monthly-revenue
time-zone: Europe/Berlin
inputs:
  invoices:
    file: ../data/invoices.csv
    columns:
      amount: DECIMAL(12,2)
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 1 h
steps:
  - window:
      type: tumbling
      size: 1 month
      # emit-every: 1 d            # also the month so far, with the column final
      aggregates:
        revenue: sum(amount)
