create: true
keys: [area]
columns:
  area: varchar(20)
  loaded_until: { type: datetime, nullable: false }
