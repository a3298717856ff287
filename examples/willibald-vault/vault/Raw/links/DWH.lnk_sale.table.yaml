# Generated from the vault Raw (1:d8ae2cba3fc8). Change that, and generate again.
description: With its day in the key, a sale counts also where the roadshow uses an order's number again.
create: true
keys: [sale_hk]
columns:
  sale_hk: varchar(32)
  order_hk: { type: varchar(32), nullable: false }
  line_hk: { type: varchar(32), nullable: false }
  product_hk: { type: varchar(32), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  card_hk: { type: varchar(32), nullable: false }
  sold_on: date
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: order_hk
    table: DWH.hub_order
    keys: order_hk
  - columns: line_hk
    table: DWH.hub_line
    keys: line_hk
  - columns: product_hk
    table: DWH.hub_product
    keys: product_hk
  - columns: club_hk
    table: DWH.hub_club
    keys: club_hk
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
  - columns: card_hk
    table: DWH.hub_card
    keys: card_hk
