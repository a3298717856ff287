# Generated from the vault Raw (1:c571fbbf9949). Change that, and generate again.
create: true
keys: [carrier_hk]
columns:
  carrier_hk: varchar(32)
  carrier_id: int
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
