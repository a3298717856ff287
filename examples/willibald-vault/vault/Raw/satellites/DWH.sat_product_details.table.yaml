# Generated from the vault Raw (1:5f93c0045413). Change that, and generate again.
create: true
keys: [product_hk, load_date]
columns:
  product_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  name: varchar(200)
  contents: varchar(100)
  product_type: int
  price: decimal(9,2)
  site: varchar(100)
  spacing: varchar(100)
foreign_keys:
  - columns: product_hk
    table: DWH.hub_product
    keys: product_hk
