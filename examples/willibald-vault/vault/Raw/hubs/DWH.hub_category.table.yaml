# Generated from the vault Raw (1:c90904aad861). Change that, and generate again.
create: true
keys: [category_hk]
columns:
  category_hk: varchar(32)
  category_id: varchar(50)
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
