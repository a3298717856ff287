# Generated from the vault Raw (1:6dbab389099b). Change that, and generate again.
create: true
keys: [card_hk]
columns:
  card_hk: varchar(32)
  card_number: varchar(30)
  company: varchar(30)
  expiry: varchar(10)
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
