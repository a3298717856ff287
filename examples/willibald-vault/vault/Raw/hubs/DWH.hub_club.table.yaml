# Generated from the vault Raw (1:ee3164df93e5). Change that, and generate again.
create: true
keys: [club_hk]
columns:
  club_hk: varchar(32)
  club_id: varchar(30)
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
