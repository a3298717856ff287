# Generated from the vault Raw (1:2e4a93342a4c). Change that, and generate again.
description: The latest delivery of Lieferadresse.
create: true
columns:
  LieferAdrID: int
  KundeID: int
  Strasse: varchar(100)
  Hausnummer: varchar(20)
  Adresszusatz: varchar(100)
  Plz: varchar(10)
  Ort: varchar(100)
  Land: varchar(100)
  address_bk: int
  customer_bk: int
  address_hk: { type: varchar(32), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  address_details_diff: { type: varchar(32), nullable: false }
  address_customer_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
