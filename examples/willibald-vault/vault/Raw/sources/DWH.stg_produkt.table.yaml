# Generated from the vault Raw (1:4aa2bc5484ac). Change that, and generate again.
description: The latest delivery of Produkt.
create: true
columns:
  ProduktID: int
  KatID: varchar(50)
  Bezeichnung: varchar(200)
  Umfang: varchar(100)
  Typ: int
  Preis: decimal(9,2)
  Pflanzort: varchar(100)
  Pflanzabstand: varchar(100)
  product_bk: int
  category_bk: varchar(50)
  product_hk: { type: varchar(32), nullable: false }
  category_hk: { type: varchar(32), nullable: false }
  product_details_diff: { type: varchar(32), nullable: false }
  product_category_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
