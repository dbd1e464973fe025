job: notifications.yaml
cases:
  - name: each gets the devices of its own time
    expect:
      results:
        - {notification_id: 1, devices: [phone]}
        - {notification_id: 2, devices: [laptop, phone]}
        - {notification_id: 3, devices: []}
        - {notification_id: 4, devices: [laptop]}
      counts: {devices: {read: 5, used: 5}}
