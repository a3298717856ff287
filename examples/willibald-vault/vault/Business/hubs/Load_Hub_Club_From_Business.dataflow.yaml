# Generated from the vault Business (1:087ccb2846ff). Change that, and generate again.
description: Adds the new keys of Club.
steps:
  Staged_Club_Orders: { type: source, table: DWH.stg_club_orders }
  Club_In_Club_Orders:
    type: query
    from: Staged_Club_Orders
    where: club_hk != '00000000000000000000000000000000'
    select: { club_hk, club_id: club_bk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.hub_club }
  New:
    type: query
    from: Club_In_Club_Orders
    join: [{ left: Stored, on: Stored.club_hk = Club_In_Club_Orders.club_hk }]
    where: Stored.club_hk is null
    group_by: [Club_In_Club_Orders.club_hk, Club_In_Club_Orders.club_id]
    select:
      club_hk: Club_In_Club_Orders.club_hk
      club_id: Club_In_Club_Orders.club_id
      load_date: min(Club_In_Club_Orders.load_date)
      record_source: "'Club_Orders'"
  Load: { type: target, from: New, table: DWH.hub_club }
