# Generated from the vault Raw (1:bde4f7e06d59). Change that, and generate again.
create: true
keys: [product_category_hk, load_date]
columns:
  product_category_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  product_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: product_category_hk
    table: DWH.lnk_product_category
    keys: product_category_hk
