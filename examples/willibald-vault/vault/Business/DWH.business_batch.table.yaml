# Generated from the vault Business (1:94493de63e0b). Change that, and generate again.
description: What each source has delivered.
create: true
keys: [load_date, record_source]
columns:
  load_date: datetime
  record_source: varchar(64)
  row_count: { type: bigint, nullable: false }
  checksum: { type: bigint, nullable: false }
