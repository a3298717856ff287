# Generated from the vault Raw (1:9d660d85ba69). Change that, and generate again.
description: Makes the views of DWH.sat_order_tracking.
steps:
  Stored: { type: source, table: DWH.sat_order_tracking }
  Latest: { type: query, from: Stored, group_by: [order_hk], select: { order_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.order_hk = Stored.order_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_order_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.order_hk = Stored.order_hk and Later.load_date > Stored.load_date
    group_by: [Stored.order_hk, Stored.load_date]
    select: { order_hk: Stored.order_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.order_hk = Stored.order_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.order_hk, Stored.load_date, load_end_date, record_source, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_order_tracking_history, mode: view }
