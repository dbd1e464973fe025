# Of the users who viewed a product in each hour, how many put it in the cart, and how many then bought it?
# Each stage must follow the one before within ten minutes.
name: funnel
inputs:
  clicks:
    file: ../data/clicks.csv
    columns:
      user_id: STRING
      action: STRING
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
streams:
  views:
    steps:
      - where: action = 'view'
      - select: [user_id]
  buys:
    steps:
      - where: action = 'buy'
      - select: [user_id, buyer: user_id]
  carts:
    steps:
      - where: action = 'cart'
      - select: [user_id, carter: user_id]
      - join: {with: buys, key: [user_id], between: [0 s, 10 min], type: left}
from: views
steps:
  - join: {with: carts, key: [user_id], between: [0 s, 10 min], type: left}
  - window:
      type: tumbling
      size: 1 h
      aggregates:
        viewed: count_distinct(user_id)
        carted: count_distinct(carter)
        bought: count_distinct(buyer)
