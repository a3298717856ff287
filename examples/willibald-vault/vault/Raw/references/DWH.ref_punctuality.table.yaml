# Generated from the vault Raw (1:0cfd628997ea). Change that, and generate again.
description: A band has the days from its lower bound up to before its upper.
create: true
keys: [punctuality_hk, load_date]
columns:
  punctuality_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  days_from: varchar(10)
  hash_diff: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
  days_to: varchar(10)
  band: varchar(100)
  rating: varchar(100)
