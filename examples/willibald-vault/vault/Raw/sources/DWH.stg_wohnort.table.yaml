# Generated from the vault Raw (1:5d03914e5e12). Change that, and generate again.
description: The latest delivery of Wohnort.
create: true
columns:
  KundeID: int
  Von: date
  Bis: date
  Strasse: varchar(100)
  Hausnummer: varchar(20)
  Adresszusatz: varchar(100)
  Plz: varchar(10)
  Ort: varchar(100)
  Land: varchar(100)
  customer_bk: int
  customer_hk: { type: varchar(32), nullable: false }
  customer_residences_diff: { type: varchar(32), nullable: false }
  customer_residences_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
