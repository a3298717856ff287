# Generated from the vault Raw (1:19f51b0f7a61). Change that, and generate again.
create: true
keys: [product_type_hk]
columns:
  product_type_hk: varchar(32)
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
  product_type: int
  hash_diff: { type: varchar(32), nullable: false }
  name: varchar(100)
