# Generated from the vault Raw (1:3969fdda325f). Change that, and generate again.
create: true
keys: [club_hk, load_date]
columns:
  club_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  discount_1: decimal(5,2)
  discount_2: decimal(5,2)
  discount_3: decimal(5,2)
foreign_keys:
  - columns: club_hk
    table: DWH.hub_club
    keys: club_hk
