# Which swipes were a card's third within ten minutes, and where had it just been used?
# Swipe 4 arrives after swipe 3, and still counts before it.
name: card-velocity
inputs:
  swipes:
    file: ../data/swipes.csv
    columns:
      swipe_id: BIGINT
      card: STRING
      city: STRING
      event_time: TIMESTAMP
    time: event_time
    watermark-wait: 3 min
steps:
  - trailing:
      key: [card]
      over: 10 min
      aggregates:
        swipes: count()
        cities: count_distinct(city)
        last_city: previous(city)
  - where: swipes >= 3
