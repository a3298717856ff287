# Generated from the vault Raw (1:ea0c72028d85). Change that, and generate again.
create: true
keys: [customer_club_hk, load_date]
columns:
  customer_club_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: customer_club_hk
    table: DWH.lnk_customer_club
    keys: customer_club_hk
