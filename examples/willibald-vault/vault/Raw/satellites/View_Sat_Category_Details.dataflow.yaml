# Generated from the vault Raw (1:8a49cbc5b67d). Change that, and generate again.
description: Makes the views of DWH.sat_category_details.
steps:
  Stored: { type: source, table: DWH.sat_category_details }
  Latest:
    type: query
    from: Stored
    group_by: [category_hk]
    select: { category_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.category_hk = Stored.category_hk and Latest.load_date = Stored.load_date }]
  Current_View: { type: target, from: Current, table: DWH.sat_category_details_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.category_hk = Stored.category_hk and Later.load_date > Stored.load_date
    group_by: [Stored.category_hk, Stored.load_date]
    select: { category_hk: Stored.category_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.category_hk = Stored.category_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.category_hk, Stored.load_date, load_end_date, record_source, hash_diff, name]
  History_View: { type: target, from: History, table: DWH.sat_category_details_history, mode: view }
