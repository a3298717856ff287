# Generated from the vault Raw (1:d16ef24b0895). Change that, and generate again.
description: Makes the views of DWH.sat_category_parent_tracking.
steps:
  Stored: { type: source, table: DWH.sat_category_parent_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [category_parent_hk]
    select: { category_parent_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.category_parent_hk = Stored.category_parent_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_category_parent_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.category_parent_hk = Stored.category_parent_hk and Later.load_date > Stored.load_date
    group_by: [Stored.category_parent_hk, Stored.load_date]
    select:
      category_parent_hk: Stored.category_parent_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join:
      - inner: Ends
        on: Ends.category_parent_hk = Stored.category_parent_hk and Ends.load_date = Stored.load_date
    select: [Stored.category_parent_hk, Stored.load_date, load_end_date, record_source, category_hk, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_category_parent_tracking_history, mode: view }
