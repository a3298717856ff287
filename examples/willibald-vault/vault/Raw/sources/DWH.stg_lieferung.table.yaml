# Generated from the vault Raw (1:40868b81ceaa). Change that, and generate again.
description: The latest delivery of Lieferung.
create: true
columns:
  BestellungID: int
  PosID: int
  LieferAdrID: int
  LieferDienstID: int
  LieferDatum: date
  line_bk1: varchar(20)
  line_bk2: int
  address_bk: int
  carrier_bk: int
  line_hk: { type: varchar(32), nullable: false }
  address_hk: { type: varchar(32), nullable: false }
  carrier_hk: { type: varchar(32), nullable: false }
  delivery_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
