# Generated from the vault Raw (1:b904cdfe415b). Change that, and generate again.
create: true
keys: [line_hk, load_date]
columns:
  line_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: line_hk
    table: DWH.hub_line
    keys: line_hk
