# Generated from the vault Raw (1:b265976292aa). Change that, and generate again.
description: Adds what has changed in Produktkategorie.
steps:
  Staged: { type: source, table: DWH.stg_produktkategorie }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_category_details' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.category_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and category_hk != '00000000000000000000000000000000'
    select: { category_hk, name: Name, load_date, record_source, hash_diff: category_details_diff }
  Stored: { type: source, table: DWH.sat_category_details }
  Latest:
    type: query
    from: Stored
    group_by: [category_hk]
    select: { category_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.category_hk = Stored.category_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.category_hk = Delivered.category_hk }]
    where: Current.category_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_category_details }
