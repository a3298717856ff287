# Generated from the vault Raw (1:f3c174791c18). Change that, and generate again.
create: true
keys: [customer_card_hk]
columns:
  customer_card_hk: varchar(32)
  customer_hk: { type: varchar(32), nullable: false }
  card_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
  - columns: card_hk
    table: DWH.hub_card
    keys: card_hk
