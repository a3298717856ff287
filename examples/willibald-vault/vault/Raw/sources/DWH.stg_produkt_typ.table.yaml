# Generated from the vault Raw (1:ca7d446a8319). Change that, and generate again.
description: The latest delivery of Produkt_Typ.
create: true
columns:
  Typ: int
  Bezeichnung: varchar(100)
  product_type_hk: { type: varchar(32), nullable: false }
  product_type_diff: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
