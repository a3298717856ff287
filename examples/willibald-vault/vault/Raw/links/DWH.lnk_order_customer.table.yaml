# Generated from the vault Raw (1:02774356fcb2). Change that, and generate again.
create: true
keys: [order_customer_hk]
columns:
  order_customer_hk: varchar(32)
  order_hk: { type: varchar(32), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  address_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: order_hk
    table: DWH.hub_order
    keys: order_hk
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
  - columns: address_hk
    table: DWH.hub_address
    keys: address_hk
