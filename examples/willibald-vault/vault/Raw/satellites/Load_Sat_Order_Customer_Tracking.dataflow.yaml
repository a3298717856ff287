# Generated from the vault Raw (1:7c9bf76741c9). Change that, and generate again.
description: Adds what has changed in Bestellung, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_bestellung }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_order_customer_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.order_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and order_hk != '00000000000000000000000000000000'
    select: { order_customer_hk, order_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_order_customer_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [order_customer_hk]
    select: { order_customer_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.order_customer_hk = Stored.order_customer_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.order_customer_hk = Delivered.order_customer_hk }]
    where: Current.order_customer_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: order_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.order_customer_hk = Current.order_customer_hk
      - left: Conflicts
        on: error_key = Current.order_hk and error_date = Delivery.load_date
    where: Delivered.order_customer_hk is null and error_key is null
    select:
      order_customer_hk: Current.order_customer_hk
      order_hk: Current.order_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_order_customer_tracking }
