create: true
keys: [date_key]
columns:
  date_key: int
  day: date
  month: varchar(7)
  is_weekend: int
