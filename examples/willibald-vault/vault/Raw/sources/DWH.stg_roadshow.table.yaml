# Generated from the vault Raw (1:d67f56a44628). Change that, and generate again.
description: One more day of sales.
create: true
columns:
  BestellungID: varchar(20)
  KundeID: int
  VereinsPartnerID: varchar(30)
  Kaufdatum: date
  Kreditkarte: varchar(30)
  GueltigBis: varchar(10)
  KKFirma: varchar(30)
  ProduktID: int
  Menge: int
  Preis: decimal(9,2)
  Rabatt: decimal(5,2)
  order_bk: varchar(20)
  line_bk1: varchar(20)
  line_bk2: int
  product_bk: int
  club_bk: varchar(30)
  customer_bk: int
  card_bk1: varchar(30)
  card_bk2: varchar(30)
  card_bk3: varchar(10)
  order_hk: { type: varchar(32), nullable: false }
  line_hk: { type: varchar(32), nullable: false }
  product_hk: { type: varchar(32), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  card_hk: { type: varchar(32), nullable: false }
  sale_amounts_diff: { type: varchar(32), nullable: false }
  order_line_hk: { type: varchar(32), nullable: false }
  sale_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
