create: true
keys: [material, batch]
columns:
  material: varchar(18)
  batch: varchar(10)
  plant: varchar(4)
  made_on: date
  expires_on: date
