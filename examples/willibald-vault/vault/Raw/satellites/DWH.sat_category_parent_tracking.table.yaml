# Generated from the vault Raw (1:55b12ba272f8). Change that, and generate again.
create: true
keys: [category_parent_hk, load_date]
columns:
  category_parent_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  category_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: category_parent_hk
    table: DWH.lnk_category_parent
    keys: category_parent_hk
