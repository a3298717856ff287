# Generated from the vault Raw (1:370c0ccbd55d). Change that, and generate again.
create: true
keys: [product_hk]
columns:
  product_hk: varchar(32)
  product_id: int
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
