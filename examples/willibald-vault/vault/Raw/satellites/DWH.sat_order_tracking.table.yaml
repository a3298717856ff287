# Generated from the vault Raw (1:b12fa6847615). Change that, and generate again.
create: true
keys: [order_hk, load_date]
columns:
  order_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: order_hk
    table: DWH.hub_order
    keys: order_hk
