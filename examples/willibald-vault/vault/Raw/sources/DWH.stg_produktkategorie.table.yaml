# Generated from the vault Raw (1:346c77e70eb2). Change that, and generate again.
description: The latest delivery of Produktkategorie.
create: true
columns:
  KatID: varchar(50)
  OberKatID: varchar(50)
  Name: varchar(100)
  category_bk: varchar(50)
  parent_category_bk: varchar(50)
  category_hk: { type: varchar(32), nullable: false }
  parent_category_hk: { type: varchar(32), nullable: false }
  category_details_diff: { type: varchar(32), nullable: false }
  category_parent_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
