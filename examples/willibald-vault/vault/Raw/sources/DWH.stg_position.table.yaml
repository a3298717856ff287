# Generated from the vault Raw (1:8c262532a653). Change that, and generate again.
description: The latest delivery of Position.
create: true
columns:
  BestellungID: int
  PosID: int
  ProduktID: int
  SpezLieferAdrID: int
  Menge: int
  Preis: decimal(9,2)
  order_bk: varchar(20)
  line_bk1: varchar(20)
  line_bk2: int
  product_bk: int
  address_bk: int
  order_hk: { type: varchar(32), nullable: false }
  line_hk: { type: varchar(32), nullable: false }
  product_hk: { type: varchar(32), nullable: false }
  address_hk: { type: varchar(32), nullable: false }
  line_amounts_diff: { type: varchar(32), nullable: false }
  order_line_hk: { type: varchar(32), nullable: false }
  line_product_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
