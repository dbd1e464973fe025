# Who sells in category 10, from Oregon, Idaho or California?
inputs:
  auction:
    file: ${NEXMARK}/auction.jsonl
    columns: {id: BIGINT, seller: BIGINT, category: BIGINT, opened: TIMESTAMP}
    time: opened
    watermark-wait: 4 s
  person:
    file: ${NEXMARK}/person.jsonl
    columns: {id: BIGINT, name: STRING, city: STRING, state: STRING, joined: TIMESTAMP}
    time: joined
    watermark-wait: 4 s
streams:
  western:
    from: person
    steps:
      - where: state IN ('OR', 'ID', 'CA')
      - select: [seller: id, name, city, state]
from: auction
steps:
  - where: category = 10
  - select: [id, seller]
  - join: {with: western, key: [seller], between: [-365 d, 365 d]}
  - select: [name, city, state, id]
