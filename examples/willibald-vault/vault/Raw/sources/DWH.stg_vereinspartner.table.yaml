# Generated from the vault Raw (1:7ae07d51bd73). Change that, and generate again.
description: The latest delivery of Vereinspartner.
create: true
columns:
  VereinsPartnerID: varchar(30)
  KundeIDVerein: int
  Rabatt1: decimal(5,2)
  Rabatt2: decimal(5,2)
  Rabatt3: decimal(5,2)
  club_bk: varchar(30)
  contact_bk: int
  club_hk: { type: varchar(32), nullable: false }
  contact_hk: { type: varchar(32), nullable: false }
  club_discounts_diff: { type: varchar(32), nullable: false }
  club_contact_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
