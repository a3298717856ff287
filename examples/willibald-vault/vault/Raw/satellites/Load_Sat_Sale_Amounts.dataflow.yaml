# Generated from the vault Raw (1:ef43ab199eb2). Change that, and generate again.
description: Adds what has changed in Roadshow.
steps:
  Staged: { type: source, table: DWH.stg_roadshow }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_sale_amounts' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.sale_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null
    select:
      sale_hk:
      quantity: Menge
      price: Preis
      discount: Rabatt
      load_date:
      record_source:
      hash_diff: sale_amounts_diff
  Stored: { type: source, table: DWH.sat_sale_amounts }
  Latest: { type: query, from: Stored, group_by: [sale_hk], select: { sale_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.sale_hk = Stored.sale_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.sale_hk = Delivered.sale_hk }]
    where: Current.sale_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_sale_amounts }
