# Generated from the vault Raw (1:8822c1e51669). Change that, and generate again.
description: The order is part of the line's key, so this never changes.
create: true
keys: [order_line_hk]
columns:
  order_line_hk: varchar(32)
  order_hk: { type: varchar(32), nullable: false }
  line_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: order_hk
    table: DWH.hub_order
    keys: order_hk
  - columns: line_hk
    table: DWH.hub_line
    keys: line_hk
