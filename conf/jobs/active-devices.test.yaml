job: active-devices.yaml
cases:
  - name: an older activation changes nothing
    expect:
      results:
        - {user_id: u1, devices: [laptop], revision: 3}
        - {user_id: u2, devices: [tablet], revision: 1}
      counts: {devices: {read: 5, used: 5}}
