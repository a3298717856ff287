# Generated from the vault Business (1:496875fc71a4). Change that, and generate again.
description: Makes the views of DWH.sat_same_card_tracking.
steps:
  Stored: { type: source, table: DWH.sat_same_card_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [same_card_hk]
    select: { same_card_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.same_card_hk = Stored.same_card_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_same_card_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.same_card_hk = Stored.same_card_hk and Later.load_date > Stored.load_date
    group_by: [Stored.same_card_hk, Stored.load_date]
    select:
      same_card_hk: Stored.same_card_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.same_card_hk = Stored.same_card_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.same_card_hk, Stored.load_date, load_end_date, record_source, card_hk, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_same_card_tracking_history, mode: view }
