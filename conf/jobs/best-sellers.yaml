# Which three products sold best in each hour?
name: best-sellers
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
  - window:
      type: tumbling
      size: 1 h
      key: [sku]
      aggregates:
        revenue: sum(qty * price)
  - top:
      n: 3
      by: [revenue desc, sku]
