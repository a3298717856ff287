# Generated from the vault Raw (1:1eafb1269d7f). Change that, and generate again.
description: Adds what has changed in Position, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_position }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_line_product_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.line_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and line_hk != '00000000000000000000000000000000'
    select: { line_product_hk, line_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_line_product_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [line_product_hk]
    select: { line_product_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.line_product_hk = Stored.line_product_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.line_product_hk = Delivered.line_product_hk }]
    where: Current.line_product_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: line_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.line_product_hk = Current.line_product_hk
      - left: Conflicts
        on: error_key = Current.line_hk and error_date = Delivery.load_date
    where: Delivered.line_product_hk is null and error_key is null
    select:
      line_product_hk: Current.line_product_hk
      line_hk: Current.line_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_line_product_tracking }
