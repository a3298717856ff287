# Generated from the vault Raw (1:119ec5c9dc28). Change that, and generate again.
description: Adds what has changed in Kunde, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_kunde }
  Delivered:
    type: query
    from: Staged
    where: customer_hk != '00000000000000000000000000000000'
    select: { customer_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_customer_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [customer_hk]
    select: { customer_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.customer_hk = Stored.customer_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.customer_hk = Delivered.customer_hk }]
    where: Current.customer_hk is null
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
    join: [{ cross: Delivery }, { left: Delivered, on: Delivered.customer_hk = Current.customer_hk }]
    where: Delivered.customer_hk is null
    select:
      customer_hk: Current.customer_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_customer_tracking }
