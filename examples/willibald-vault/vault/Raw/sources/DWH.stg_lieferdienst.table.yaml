# Generated from the vault Raw (1:281545fb1756). Change that, and generate again.
description: The latest delivery of Lieferdienst.
create: true
columns:
  LieferDienstID: int
  Name: varchar(100)
  Telefon: varchar(30)
  Fax: varchar(30)
  Email: varchar(100)
  Strasse: varchar(100)
  Hausnummer: varchar(20)
  Plz: varchar(10)
  Ort: varchar(100)
  Land: varchar(100)
  carrier_bk: int
  carrier_hk: { type: varchar(32), nullable: false }
  carrier_details_diff: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
