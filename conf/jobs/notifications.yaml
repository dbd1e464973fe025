# To which devices does each notification go?
# Each gets the devices that were active at its own time.
name: notifications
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
  notifications:
    file: ../data/notifications.csv
    columns:
      notification_id: BIGINT
      user_id: STRING
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
from: devices
steps:
  - active-set:
      key: [user_id]
      member: device_id
      active-when: status = 'active'
      as: devices
      ttl: 90 d                    # a user without device events for this long is forgotten
      attach-to: notifications
