# Generated from the vault Business (1:78cd82da7a53). Change that, and generate again.
description: A same-as link from a card as the roadshow has spelt it to the one that a customer holds.
create: true
keys: [same_card_hk]
columns:
  same_card_hk: varchar(32)
  card_hk: { type: varchar(32), nullable: false }
  held_card_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: card_hk
    table: DWH.hub_card
    keys: card_hk
  - columns: held_card_hk
    table: DWH.hub_card
    keys: card_hk
