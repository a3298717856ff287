# Generated from the vault Raw (1:7a0691fb8413). Change that, and generate again.
description: Makes the views of DWH.sat_customer_tracking.
steps:
  Stored: { type: source, table: DWH.sat_customer_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [customer_hk]
    select: { customer_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.customer_hk = Stored.customer_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_customer_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.customer_hk = Stored.customer_hk and Later.load_date > Stored.load_date
    group_by: [Stored.customer_hk, Stored.load_date]
    select: { customer_hk: Stored.customer_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.customer_hk = Stored.customer_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.customer_hk, Stored.load_date, load_end_date, record_source, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_customer_tracking_history, mode: view }
