# Generated from the vault Raw (1:712ec0c5babd). Change that, and generate again.
create: true
keys: [address_customer_hk]
columns:
  address_customer_hk: varchar(32)
  address_hk: { type: varchar(32), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: address_hk
    table: DWH.hub_address
    keys: address_hk
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
