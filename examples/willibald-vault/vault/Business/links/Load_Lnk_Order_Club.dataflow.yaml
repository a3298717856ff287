# Generated from the vault Business (1:b45807c09649). Change that, and generate again.
description: Adds the new links between Order, Club.
steps:
  Staged_Club_Orders: { type: source, table: DWH.stg_club_orders }
  Links_In_Club_Orders:
    type: query
    from: Staged_Club_Orders
    select: { order_club_hk, order_hk, club_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_order_club }
  New:
    type: query
    from: Links_In_Club_Orders
    join: [{ left: Stored, on: Stored.order_club_hk = Links_In_Club_Orders.order_club_hk }]
    where: Stored.order_club_hk is null
    group_by: [Links_In_Club_Orders.order_club_hk, Links_In_Club_Orders.order_hk, Links_In_Club_Orders.club_hk]
    select:
      order_club_hk: Links_In_Club_Orders.order_club_hk
      order_hk: Links_In_Club_Orders.order_hk
      club_hk: Links_In_Club_Orders.club_hk
      load_date: min(Links_In_Club_Orders.load_date)
      record_source: "'Club_Orders'"
  Load: { type: target, from: New, table: DWH.lnk_order_club }
