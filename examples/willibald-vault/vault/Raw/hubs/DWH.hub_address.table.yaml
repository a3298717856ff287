# Generated from the vault Raw (1:5dd4b05a96cb). Change that, and generate again.
create: true
keys: [address_hk]
columns:
  address_hk: varchar(32)
  address_id: int
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
