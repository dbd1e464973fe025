-- To which devices does each notification go?
-- Each gets the devices that were active at its own time.
CREATE TEMPORARY VIEW device_changes AS
SELECT user_id, device_id, status = 'active' AS active, event_time, CURRENT_WATERMARK(event_time) AS stamp FROM devices;

CREATE TEMPORARY VIEW stamped_notifications AS
SELECT *, CURRENT_WATERMARK(event_time) AS stamp FROM notifications;

SELECT notification_id, user_id, members AS devices, change
FROM WEIR_ATTACH_ACTIVE(
  left_input => TABLE device_changes PARTITION BY user_id,
  right_input => TABLE stamped_notifications PARTITION BY user_id,
  left_time => DESCRIPTOR(event_time),
  right_time => DESCRIPTOR(event_time),
  member_column => DESCRIPTOR(device_id),
  active_column => DESCRIPTOR(active),
  left_stamp => DESCRIPTOR(stamp),
  right_stamp => DESCRIPTOR(stamp));
