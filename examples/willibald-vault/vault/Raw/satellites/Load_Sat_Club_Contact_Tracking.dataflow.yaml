# Generated from the vault Raw (1:feb629cad71e). Change that, and generate again.
description: Adds what has changed in Vereinspartner, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_vereinspartner }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_club_contact_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.club_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and club_hk != '00000000000000000000000000000000'
    select: { club_contact_hk, club_hk, load_date, record_source, is_deleted: 0 }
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
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.club_contact_hk = Delivered.club_contact_hk }]
    where: Current.club_contact_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: club_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.club_contact_hk = Current.club_contact_hk
      - left: Conflicts
        on: error_key = Current.club_hk and error_date = Delivery.load_date
    where: Delivered.club_contact_hk is null and error_key is null
    select:
      club_contact_hk: Current.club_contact_hk
      club_hk: Current.club_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_club_contact_tracking }
