# Generated from the vault Raw (1:140989d5f111). Change that, and generate again.
description: Adds what has changed in Produkt, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_produkt }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_product_category_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.product_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and product_hk != '00000000000000000000000000000000'
    select: { product_category_hk, product_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_product_category_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [product_category_hk]
    select: { product_category_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.product_category_hk = Stored.product_category_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.product_category_hk = Delivered.product_category_hk }]
    where: Current.product_category_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: product_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.product_category_hk = Current.product_category_hk
      - left: Conflicts
        on: error_key = Current.product_hk and error_date = Delivery.load_date
    where: Delivered.product_category_hk is null and error_key is null
    select:
      product_category_hk: Current.product_category_hk
      product_hk: Current.product_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_product_category_tracking }
