# Which accounts are overdrawn now?
# An account is inserted when it goes below zero, and deleted when it recovers. Only bob's row stands.
name: overdrafts
inputs:
  transactions:
    file: ../data/spending.csv
    columns:
      transaction_id: STRING
      account: STRING
      amount: DECIMAL(18,2)
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - deduplicate: {key: [transaction_id], within: 1 h}
  - running:
      key: [account]
      ttl: forever
      aggregates:
        balance: sum(amount)
  - where: balance < 0
