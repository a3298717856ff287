# Generated from the vault Raw (1:28f2502b3f5a). Change that, and generate again.
description: Makes the views of DWH.sat_delivery_tracking.
steps:
  Stored: { type: source, table: DWH.sat_delivery_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [delivery_hk]
    select: { delivery_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.delivery_hk = Stored.delivery_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_delivery_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.delivery_hk = Stored.delivery_hk and Later.load_date > Stored.load_date
    group_by: [Stored.delivery_hk, Stored.load_date]
    select: { delivery_hk: Stored.delivery_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.delivery_hk = Stored.delivery_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.delivery_hk, Stored.load_date, load_end_date, record_source, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_delivery_tracking_history, mode: view }
