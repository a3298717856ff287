# Generated from the vault Raw (1:c198be5a185d). Change that, and generate again.
create: true
keys: [sale_hk, load_date]
columns:
  sale_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  quantity: int
  price: decimal(9,2)
  discount: decimal(5,2)
foreign_keys:
  - columns: sale_hk
    table: DWH.lnk_sale
    keys: sale_hk
