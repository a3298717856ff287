# Generated from the vault Business (1:e486757da452). Change that, and generate again.
create: true
keys: [order_club_hk]
columns:
  order_club_hk: varchar(32)
  order_hk: { type: varchar(32), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: order_hk
    table: DWH.hub_order
    keys: order_hk
  - columns: club_hk
    table: DWH.hub_club
    keys: club_hk
