# Generated from the vault Raw (1:f2fe0acdc080). Change that, and generate again.
description: Adds what has changed in Bestellung, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_bestellung }
  Delivered:
    type: query
    from: Staged
    where: order_hk != '00000000000000000000000000000000'
    select: { order_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_order_tracking }
  Latest: { type: query, from: Stored, group_by: [order_hk], select: { order_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.order_hk = Stored.order_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.order_hk = Delivered.order_hk }]
    where: Current.order_hk is null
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
    join: [{ cross: Delivery }, { left: Delivered, on: Delivered.order_hk = Current.order_hk }]
    where: Delivered.order_hk is null
    select:
      order_hk: Current.order_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_order_tracking }
