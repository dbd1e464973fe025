# What is the balance of each account?
# Transaction t2 is delivered twice, and counts once.
name: balances
inputs:
  transactions:
    file: ../data/transactions.csv
    columns:
      transaction_id: STRING
      account: STRING
      amount: DECIMAL(18,2)
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - deduplicate:
      key: [transaction_id]
      within: 1 h                  # longer than any redelivery takes
  - running:
      key: [account]
      ttl: forever                 # a balance must never be forgotten
      aggregates:
        balance: sum(amount)
