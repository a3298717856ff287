# Generated from the vault Raw (1:ed498ca61541). Change that, and generate again.
create: true
keys: [category_hk, load_date]
columns:
  category_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  name: varchar(100)
foreign_keys:
  - columns: category_hk
    table: DWH.hub_category
    keys: category_hk
