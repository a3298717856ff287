# Generated from the vault Raw (1:e201bf79ef62). Change that, and generate again.
create: true
keys: [customer_hk]
columns:
  customer_hk: varchar(32)
  customer_id: int
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
