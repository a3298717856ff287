# Generated from the vault Raw (1:1db2bca90561). Change that, and generate again.
description: "For each delivery and key of Order: the load date of each satellite's row that held then."
create: true
keys: [order_hk, snapshot_date]
columns:
  order_hk: varchar(32)
  snapshot_date: datetime
  order_details_date: datetime
  order_tracking_date: datetime
