# Generated from the vault Business (1:67557fb242ad). Change that, and generate again.
create: true
keys: [order_club_hk, load_date]
columns:
  order_club_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  order_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: order_club_hk
    table: DWH.lnk_order_club
    keys: order_club_hk
