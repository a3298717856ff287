# Generated from the vault Raw (1:d9102ef1d7a2). Change that, and generate again.
description: Adds what has changed in Bestellung.
steps:
  Staged: { type: source, table: DWH.stg_bestellung }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_order_details' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.order_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and order_hk != '00000000000000000000000000000000'
    select:
      order_hk:
      ordered_on: Bestelldatum
      requested_on: Wunschdatum
      discount: Rabatt
      load_date:
      record_source:
      hash_diff: order_details_diff
  Stored: { type: source, table: DWH.sat_order_details }
  Latest: { type: query, from: Stored, group_by: [order_hk], select: { order_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.order_hk = Stored.order_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.order_hk = Delivered.order_hk }]
    where: Current.order_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_order_details }
