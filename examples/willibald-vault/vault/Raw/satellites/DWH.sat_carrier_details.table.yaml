# Generated from the vault Raw (1:57280d7adce0). Change that, and generate again.
create: true
keys: [carrier_hk, load_date]
columns:
  carrier_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  name: varchar(100)
  phone: varchar(30)
  fax: varchar(30)
  email: varchar(100)
  street: varchar(100)
  house_number: varchar(20)
  postcode: varchar(10)
  city: varchar(100)
  region: varchar(100)
foreign_keys:
  - columns: carrier_hk
    table: DWH.hub_carrier
    keys: carrier_hk
