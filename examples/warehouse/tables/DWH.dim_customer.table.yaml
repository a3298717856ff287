create: true
keys: [customer_key]
columns:
  customer_key: int
  customer_id: { type: int, nullable: false }
  name: varchar(60)
  city: varchar(40)
  segment: varchar(20)
  valid_from: datetime
  valid_to: datetime
  is_current: varchar(1)
