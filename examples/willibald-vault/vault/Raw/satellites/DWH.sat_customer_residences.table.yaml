# Generated from the vault Raw (1:c60f60bcced5). Change that, and generate again.
create: true
keys: [customer_residences_hk, load_date]
columns:
  customer_residences_hk: varchar(32)
  load_date: datetime
  record_source: { type: varchar(64), nullable: false }
  customer_hk: { type: varchar(32), nullable: false }
  moved_in: date
  hash_diff: { type: varchar(32), nullable: false }
  is_deleted: { type: int, nullable: false }
  moved_out: date
  street: varchar(100)
  house_number: varchar(20)
  addition: varchar(100)
  postcode: varchar(10)
  city: varchar(100)
  region: varchar(100)
foreign_keys:
  - columns: customer_hk
    table: DWH.hub_customer
    keys: customer_hk
