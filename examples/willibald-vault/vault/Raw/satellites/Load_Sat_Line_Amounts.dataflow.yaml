# Generated from the vault Raw (1:60c782dc1e6a). Change that, and generate again.
description: Adds what has changed in Position.
steps:
  Staged: { type: source, table: DWH.stg_position }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_line_amounts' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.line_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and line_hk != '00000000000000000000000000000000'
    select: { line_hk, quantity: Menge, price: Preis, load_date, record_source, hash_diff: line_amounts_diff }
  Stored: { type: source, table: DWH.sat_line_amounts }
  Latest: { type: query, from: Stored, group_by: [line_hk], select: { line_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.line_hk = Stored.line_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.line_hk = Delivered.line_hk }]
    where: Current.line_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_line_amounts }
