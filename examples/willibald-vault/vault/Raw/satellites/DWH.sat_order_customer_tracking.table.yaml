# Generated from the vault Raw (1:f79ae6d57bf8). Change that, and generate again.
create: true
keys: [order_customer_hk, load_date]
columns:
  order_customer_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  order_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: order_customer_hk
    table: DWH.lnk_order_customer
    keys: order_customer_hk
