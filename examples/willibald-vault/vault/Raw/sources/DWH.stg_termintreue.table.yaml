# Generated from the vault Raw (1:d8d0c024cc2b). Change that, and generate again.
description: The latest delivery of Termintreue.
create: true
columns:
  Von: varchar(10)
  Bis: varchar(10)
  Bezeichnung: varchar(100)
  Bewertung: varchar(100)
  punctuality_hk: { type: varchar(32), nullable: false }
  punctuality_diff: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
