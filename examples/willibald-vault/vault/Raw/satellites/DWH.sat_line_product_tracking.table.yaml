# Generated from the vault Raw (1:d86aab5cb215). Change that, and generate again.
create: true
keys: [line_product_hk, load_date]
columns:
  line_product_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  line_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: line_product_hk
    table: DWH.lnk_line_product
    keys: line_product_hk
