# Which devices does each user have active?
# The phone's activation at 10:04 arrives after its deactivation at 10:05, and changes nothing.
name: active-devices
inputs:
  devices:
    file: ../data/devices.csv
    columns:
      user_id: STRING
      device_id: STRING
      status: STRING
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - active-set:
      key: [user_id]
      member: device_id
      active-when: status = 'active'
      as: devices
      ttl: 90 d                    # a user without device events for this long is forgotten
