# Generated from the vault Raw (1:419d5c0eea10). Change that, and generate again.
description: Adds what has changed in Produktkategorie, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_produktkategorie }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_category_parent_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.category_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and category_hk != '00000000000000000000000000000000'
    select: { category_parent_hk, category_hk, load_date, record_source, is_deleted: 0 }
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
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.category_parent_hk = Delivered.category_parent_hk }]
    where: Current.category_parent_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: category_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.category_parent_hk = Current.category_parent_hk
      - left: Conflicts
        on: error_key = Current.category_hk and error_date = Delivery.load_date
    where: Delivered.category_parent_hk is null and error_key is null
    select:
      category_parent_hk: Current.category_parent_hk
      category_hk: Current.category_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_category_parent_tracking }
