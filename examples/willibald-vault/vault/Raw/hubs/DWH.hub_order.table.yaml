# Generated from the vault Raw (1:da1167c37de4). Change that, and generate again.
create: true
keys: [order_hk]
columns:
  order_hk: varchar(32)
  order_id: varchar(20)
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
