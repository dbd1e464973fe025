job: balances.yaml
cases:
  - name: a transaction that is delivered twice counts once
    expect:
      results:
        - {account: alice, balance: 69.99}
        - {account: bob, balance: 100.00}
      counts: {transactions: {read: 6, used: 5, duplicate: 1}}
