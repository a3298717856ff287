# Generated from the vault Business (1:74c1140415dc). Change that, and generate again.
description: The delivered rows that have a problem, each as JSON with what it was meant for.
create: true
columns:
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
  object: { type: varchar(64), nullable: false }
  problem: { type: varchar(64), nullable: false }
  hash_key: { type: varchar(32), nullable: false }
  source_row: varchar
