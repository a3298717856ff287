# Generated from the vault Raw (1:865806dbe13d). Change that, and generate again.
create: true
keys: [line_product_hk]
columns:
  line_product_hk: varchar(32)
  line_hk: { type: varchar(32), nullable: false }
  product_hk: { type: varchar(32), nullable: false }
  address_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: line_hk
    table: DWH.hub_line
    keys: line_hk
  - columns: product_hk
    table: DWH.hub_product
    keys: product_hk
  - columns: address_hk
    table: DWH.hub_address
    keys: address_hk
