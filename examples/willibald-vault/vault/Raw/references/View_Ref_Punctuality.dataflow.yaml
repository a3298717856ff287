# Generated from the vault Raw (1:9ee5d95bac59). Change that, and generate again.
description: Makes the views of DWH.ref_punctuality.
steps:
  Stored: { type: source, table: DWH.ref_punctuality }
  Latest:
    type: query
    from: Stored
    group_by: [punctuality_hk]
    select: { punctuality_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.punctuality_hk = Stored.punctuality_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.ref_punctuality_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.punctuality_hk = Stored.punctuality_hk and Later.load_date > Stored.load_date
    group_by: [Stored.punctuality_hk, Stored.load_date]
    select:
      punctuality_hk: Stored.punctuality_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.punctuality_hk = Stored.punctuality_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.punctuality_hk, Stored.load_date, load_end_date, record_source, days_from, hash_diff, is_deleted, days_to, band, rating]
  History_View: { type: target, from: History, table: DWH.ref_punctuality_history, mode: view }
