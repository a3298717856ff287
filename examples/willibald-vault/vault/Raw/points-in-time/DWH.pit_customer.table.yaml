# Generated from the vault Raw (1:b91430218807). Change that, and generate again.
description: "For each delivery and key of Customer: the load date of each satellite's row that held then."
create: true
keys: [customer_hk, snapshot_date]
columns:
  customer_hk: varchar(32)
  snapshot_date: datetime
  customer_details_date: datetime
  customer_tracking_date: datetime
