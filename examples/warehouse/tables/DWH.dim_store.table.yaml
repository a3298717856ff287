create: true
keys: [store_key]
columns:
  store_key: int
  store_id: { type: int, nullable: false }
  name: varchar(60)
  region: varchar(20)
  previous_region: varchar(20)
