# Generated from the vault Raw (1:92d82086abe7). Change that, and generate again.
description: Adds what has changed in Lieferung, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_lieferung }
  Delivered: { type: query, from: Staged, select: { delivery_hk, load_date, record_source, is_deleted: 0 } }
  Stored: { type: source, table: DWH.sat_delivery_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [delivery_hk]
    select: { delivery_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.delivery_hk = Stored.delivery_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.delivery_hk = Delivered.delivery_hk }]
    where: Current.delivery_hk is null
    distinct: true
  Delivery: { type: query, from: Staged, select: { load_date, record_source }, distinct: true }
  Gone:
    type: query
    from: Current
    join: [{ cross: Delivery }, { left: Delivered, on: Delivered.delivery_hk = Current.delivery_hk }]
    where: Delivered.delivery_hk is null
    select:
      delivery_hk: Current.delivery_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_delivery_tracking }
