# Generated from the vault Raw (1:b5544df89713). Change that, and generate again.
description: Adds what has changed in Kunde, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_kunde }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_customer_club_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.customer_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and customer_hk != '00000000000000000000000000000000'
    select: { customer_club_hk, customer_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_customer_club_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [customer_club_hk]
    select: { customer_club_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.customer_club_hk = Stored.customer_club_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.customer_club_hk = Delivered.customer_club_hk }]
    where: Current.customer_club_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: customer_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.customer_club_hk = Current.customer_club_hk
      - left: Conflicts
        on: error_key = Current.customer_hk and error_date = Delivery.load_date
    where: Delivered.customer_club_hk is null and error_key is null
    select:
      customer_club_hk: Current.customer_club_hk
      customer_hk: Current.customer_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_customer_club_tracking }
