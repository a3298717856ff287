# Generated from the vault Business (1:28c4040d925c). Change that, and generate again.
create: true
keys: [same_card_hk, load_date]
columns:
  same_card_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  card_hk: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
foreign_keys:
  - columns: same_card_hk
    table: DWH.lnk_same_card
    keys: same_card_hk
