# Generated from the vault Raw (1:7e9acef809c7). Change that, and generate again.
create: true
keys: [customer_club_hk]
columns:
  customer_club_hk: varchar(32)
  customer_hk: { type: varchar(32), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
  - columns: club_hk
    table: DWH.hub_club
    keys: club_hk
