# Generated from the vault Raw (1:08244743f432). Change that, and generate again.
create: true
keys: [customer_hk, load_date]
columns:
  customer_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  hash_diff: { type: varchar(32), nullable: false }
  given_name: varchar(100)
  family_name: varchar(100)
  gender: varchar(10)
  born_on: date
  phone: varchar(30)
  mobile: varchar(30)
  email: varchar(100)
foreign_keys:
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
