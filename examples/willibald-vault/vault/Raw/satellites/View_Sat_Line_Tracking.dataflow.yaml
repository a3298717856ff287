# Generated from the vault Raw (1:8c204bf6ab3c). Change that, and generate again.
description: Makes the views of DWH.sat_line_tracking.
steps:
  Stored: { type: source, table: DWH.sat_line_tracking }
  Latest: { type: query, from: Stored, group_by: [line_hk], select: { line_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.line_hk = Stored.line_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_line_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join: [{ left: Stored, as: Later, on: Later.line_hk = Stored.line_hk and Later.load_date > Stored.load_date }]
    group_by: [Stored.line_hk, Stored.load_date]
    select: { line_hk: Stored.line_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.line_hk = Stored.line_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.line_hk, Stored.load_date, load_end_date, record_source, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_line_tracking_history, mode: view }
