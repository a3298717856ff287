# Generated from the vault Raw (1:ed9f078f7f16). Change that, and generate again.
description: Adds what has changed in Position, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_position }
  Delivered:
    type: query
    from: Staged
    where: line_hk != '00000000000000000000000000000000'
    select: { line_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_line_tracking }
  Latest: { type: query, from: Stored, group_by: [line_hk], select: { line_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.line_hk = Stored.line_hk and Latest.load_date = Stored.load_date }]
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.line_hk = Delivered.line_hk }]
    where: Current.line_hk is null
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
    join: [{ cross: Delivery }, { left: Delivered, on: Delivered.line_hk = Current.line_hk }]
    where: Delivered.line_hk is null
    select:
      line_hk: Current.line_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_line_tracking }
