# Generated from the vault Business (1:7435b7c7f1bd). Change that, and generate again.
description: Makes the views of DWH.sat_order_club_tracking.
steps:
  Stored: { type: source, table: DWH.sat_order_club_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [order_club_hk]
    select: { order_club_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.order_club_hk = Stored.order_club_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_order_club_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.order_club_hk = Stored.order_club_hk and Later.load_date > Stored.load_date
    group_by: [Stored.order_club_hk, Stored.load_date]
    select:
      order_club_hk: Stored.order_club_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.order_club_hk = Stored.order_club_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.order_club_hk, Stored.load_date, load_end_date, record_source, order_hk, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_order_club_tracking_history, mode: view }
