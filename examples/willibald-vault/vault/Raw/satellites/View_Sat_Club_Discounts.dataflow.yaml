# Generated from the vault Raw (1:1864a68756dc). Change that, and generate again.
description: Makes the views of DWH.sat_club_discounts.
steps:
  Stored: { type: source, table: DWH.sat_club_discounts }
  Latest: { type: query, from: Stored, group_by: [club_hk], select: { club_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.club_hk = Stored.club_hk and Latest.load_date = Stored.load_date }]
  Current_View: { type: target, from: Current, table: DWH.sat_club_discounts_current, mode: view }
  Ends:
    type: query
    from: Stored
    join: [{ left: Stored, as: Later, on: Later.club_hk = Stored.club_hk and Later.load_date > Stored.load_date }]
    group_by: [Stored.club_hk, Stored.load_date]
    select: { club_hk: Stored.club_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.club_hk = Stored.club_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.club_hk, Stored.load_date, load_end_date, record_source, hash_diff, discount_1, discount_2, discount_3]
  History_View: { type: target, from: History, table: DWH.sat_club_discounts_history, mode: view }
