# Generated from the vault Raw (1:28e064695ea3). Change that, and generate again.
create: true
keys: [order_hk, load_date]
columns:
  order_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  ordered_on: date
  requested_on: date
  discount: decimal(5,2)
foreign_keys:
  - columns: order_hk
    table: DWH.hub_order
    keys: order_hk
