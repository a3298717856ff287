# Generated from the vault Raw (1:05069a74a528). Change that, and generate again.
create: true
keys: [line_hk, load_date]
columns:
  line_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  quantity: int
  price: decimal(9,2)
foreign_keys:
  - columns: line_hk
    table: DWH.hub_line
    keys: line_hk
