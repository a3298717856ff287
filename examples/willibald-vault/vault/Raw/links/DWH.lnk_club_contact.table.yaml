# Generated from the vault Raw (1:2285c1cf4764). Change that, and generate again.
create: true
keys: [club_contact_hk]
columns:
  club_contact_hk: varchar(32)
  club_hk: { type: varchar(32), nullable: false }
  contact_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: club_hk
    table: DWH.hub_club
    keys: club_hk
  - columns: contact_hk
    table: DWH.hub_customer
    keys: customer_hk
