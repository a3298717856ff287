# Generated from the vault Raw (1:5ed857543626). Change that, and generate again.
create: true
keys: [delivery_hk, load_date]
columns:
  delivery_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: delivery_hk
    table: DWH.lnk_delivery
    keys: delivery_hk
