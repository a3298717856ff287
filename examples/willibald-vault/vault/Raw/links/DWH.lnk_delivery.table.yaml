# Generated from the vault Raw (1:9eedfbd5d7ab). Change that, and generate again.
create: true
keys: [delivery_hk]
columns:
  delivery_hk: varchar(32)
  line_hk: { type: varchar(32), nullable: false }
  address_hk: { type: varchar(32), nullable: false }
  carrier_hk: { type: varchar(32), nullable: false }
  delivered_on: date
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
foreign_keys:
  - columns: line_hk
    table: DWH.hub_line
    keys: line_hk
  - columns: address_hk
    table: DWH.hub_address
    keys: address_hk
  - columns: carrier_hk
    table: DWH.hub_carrier
    keys: carrier_hk
