# Generated from the vault Business (1:d0ca524878cf). Change that, and generate again.
description: The latest delivery of Same_Cards.
create: true
columns:
  card_number: varchar(30)
  company: varchar(30)
  expiry: varchar(10)
  held_expiry: varchar(10)
  card_bk1: varchar(30)
  card_bk2: varchar(30)
  card_bk3: varchar(10)
  held_card_bk1: varchar(30)
  held_card_bk2: varchar(30)
  held_card_bk3: varchar(10)
  card_hk: { type: varchar(32), nullable: false }
  held_card_hk: { type: varchar(32), nullable: false }
  same_card_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
