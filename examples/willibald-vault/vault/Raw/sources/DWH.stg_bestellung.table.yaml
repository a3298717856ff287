# Generated from the vault Raw (1:fc1aea7ce3b6). Change that, and generate again.
description: The latest delivery of Bestellung.
create: true
columns:
  BestellungID: int
  KundeID: int
  AllgLieferAdrID: int
  Bestelldatum: date
  Wunschdatum: date
  Rabatt: decimal(5,2)
  order_bk: varchar(20)
  customer_bk: int
  address_bk: int
  order_hk: { type: varchar(32), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  address_hk: { type: varchar(32), nullable: false }
  order_details_diff: { type: varchar(32), nullable: false }
  order_customer_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
