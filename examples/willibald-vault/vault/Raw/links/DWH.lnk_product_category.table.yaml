# Generated from the vault Raw (1:a840058624b2). Change that, and generate again.
create: true
keys: [product_category_hk]
columns:
  product_category_hk: varchar(32)
  product_hk: { type: varchar(32), nullable: false }
  category_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: product_hk
    table: DWH.hub_product
    keys: product_hk
  - columns: category_hk
    table: DWH.hub_category
    keys: category_hk
