SELECT auction, bidder, price, ts, label
FROM (SELECT *, PROCTIME() AS now FROM bid) b JOIN side FOR SYSTEM_TIME AS OF b.now ON MOD(auction, 10000) = slot
