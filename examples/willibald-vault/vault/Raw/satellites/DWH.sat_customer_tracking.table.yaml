# Generated from the vault Raw (1:61095e031af2). Change that, and generate again.
create: true
keys: [customer_hk, load_date]
columns:
  customer_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
