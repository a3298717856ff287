# Generated from the vault Raw (1:c27f0d436d86). Change that, and generate again.
description: Makes the views of DWH.sat_customer_club_tracking.
steps:
  Stored: { type: source, table: DWH.sat_customer_club_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [customer_club_hk]
    select: { customer_club_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.customer_club_hk = Stored.customer_club_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_customer_club_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.customer_club_hk = Stored.customer_club_hk and Later.load_date > Stored.load_date
    group_by: [Stored.customer_club_hk, Stored.load_date]
    select:
      customer_club_hk: Stored.customer_club_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join:
      - inner: Ends
        on: Ends.customer_club_hk = Stored.customer_club_hk and Ends.load_date = Stored.load_date
    select: [Stored.customer_club_hk, Stored.load_date, load_end_date, record_source, customer_hk, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_customer_club_tracking_history, mode: view }
