# Generated from the vault Raw (1:b6959669bc9e). Change that, and generate again.
description: Makes the views of DWH.sat_club_contact_tracking.
steps:
  Stored: { type: source, table: DWH.sat_club_contact_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [club_contact_hk]
    select: { club_contact_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.club_contact_hk = Stored.club_contact_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_club_contact_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.club_contact_hk = Stored.club_contact_hk and Later.load_date > Stored.load_date
    group_by: [Stored.club_contact_hk, Stored.load_date]
    select:
      club_contact_hk: Stored.club_contact_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join:
      - inner: Ends
        on: Ends.club_contact_hk = Stored.club_contact_hk and Ends.load_date = Stored.load_date
    select: [Stored.club_contact_hk, Stored.load_date, load_end_date, record_source, club_hk, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_club_contact_tracking_history, mode: view }
