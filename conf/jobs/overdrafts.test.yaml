job: overdrafts.yaml
cases:
  - name: alice recovers, and bob does not
    expect:
      results:
        - {account: bob, balance: -2.50}
      counts: {transactions: {read: 7, used: 6, duplicate: 1}}
