# Generated from the vault Raw (1:37e2fee816ef). Change that, and generate again.
description: The latest delivery of Kunde.
create: true
columns:
  KundeID: int
  VereinsPartnerID: varchar(30)
  Vorname: varchar(100)
  Name: varchar(100)
  Geschlecht: varchar(10)
  Geburtsdatum: date
  Telefon: varchar(30)
  Mobil: varchar(30)
  Email: varchar(100)
  Kreditkarte: varchar(30)
  GueltigBis: varchar(10)
  KKFirma: varchar(30)
  customer_bk: int
  club_bk: varchar(30)
  card_bk1: varchar(30)
  card_bk2: varchar(30)
  card_bk3: varchar(10)
  customer_hk: { type: varchar(32), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  card_hk: { type: varchar(32), nullable: false }
  customer_details_diff: { type: varchar(32), nullable: false }
  customer_club_hk: { type: varchar(32), nullable: false }
  customer_card_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
