# How much of each product has been sold, when each order has its lines in a JSON array?
name: order-lines
inputs:
  orders:
    file: ../data/baskets.jsonl
    columns:
      order_id: BIGINT
      items: JSON
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - unnest:
      column: items
      columns: {sku: STRING, qty: INT, price: "DECIMAL(12,2)"}
  - running:
      key: [sku]
      ttl: forever
      aggregates:
        units: sum(qty)
        revenue: sum(qty * price)
