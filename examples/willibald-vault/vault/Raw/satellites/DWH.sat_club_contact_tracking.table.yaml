# Generated from the vault Raw (1:ad6801541267). Change that, and generate again.
create: true
keys: [club_contact_hk, load_date]
columns:
  club_contact_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: club_contact_hk
    table: DWH.lnk_club_contact
    keys: club_contact_hk
