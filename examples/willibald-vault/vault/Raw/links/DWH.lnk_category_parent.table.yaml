# Generated from the vault Raw (1:4823a59eb0fa). Change that, and generate again.
create: true
keys: [category_parent_hk]
columns:
  category_parent_hk: varchar(32)
  category_hk: { type: varchar(32), nullable: false }
  parent_category_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: category_hk
    table: DWH.hub_category
    keys: category_hk
  - columns: parent_category_hk
    table: DWH.hub_category
    keys: category_hk
