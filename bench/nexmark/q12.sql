SELECT bidder, window_start, window_end, COUNT(*) AS bids
FROM TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY bidder, window_start, window_end
