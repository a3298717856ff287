# Generated from the vault Raw (1:0b2385151794). Change that, and generate again.
description: Adds what has changed in Vereinspartner.
steps:
  Staged: { type: source, table: DWH.stg_vereinspartner }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_club_discounts' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.club_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and club_hk != '00000000000000000000000000000000'
    select:
      club_hk:
      discount_1: Rabatt1
      discount_2: Rabatt2
      discount_3: Rabatt3
      load_date:
      record_source:
      hash_diff: club_discounts_diff
  Stored: { type: source, table: DWH.sat_club_discounts }
  Latest: { type: query, from: Stored, group_by: [club_hk], select: { club_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.club_hk = Stored.club_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.club_hk = Delivered.club_hk }]
    where: Current.club_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_club_discounts }
