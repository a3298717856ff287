# Generated from the vault Business (1:c2bbfac04afe). Change that, and generate again.
description: The latest delivery of Club_Orders.
create: true
columns:
  order_id: varchar(20)
  club_id: varchar(30)
  order_bk: varchar(20)
  club_bk: varchar(30)
  order_hk: { type: varchar(32), nullable: false }
  club_hk: { type: varchar(32), nullable: false }
  order_club_hk: { type: varchar(32), nullable: false }
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
