# Generated from the vault Raw (1:a1d73e610f91). Change that, and generate again.
create: true
keys: [address_hk, load_date]
columns:
  address_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  street: varchar(100)
  house_number: varchar(20)
  addition: varchar(100)
  postcode: varchar(10)
  city: varchar(100)
  region: varchar(100)
foreign_keys:
  - columns: address_hk
    table: DWH.hub_address
    keys: address_hk
