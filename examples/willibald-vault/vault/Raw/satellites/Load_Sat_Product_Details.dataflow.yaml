# Generated from the vault Raw (1:f495abf79aae). Change that, and generate again.
description: Adds what has changed in Produkt.
steps:
  Staged: { type: source, table: DWH.stg_produkt }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_product_details' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.product_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and product_hk != '00000000000000000000000000000000'
    select:
      product_hk:
      name: Bezeichnung
      contents: Umfang
      product_type: Typ
      price: Preis
      site: Pflanzort
      spacing: Pflanzabstand
      load_date:
      record_source:
      hash_diff: product_details_diff
  Stored: { type: source, table: DWH.sat_product_details }
  Latest:
    type: query
    from: Stored
    group_by: [product_hk]
    select: { product_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.product_hk = Stored.product_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.product_hk = Delivered.product_hk }]
    where: Current.product_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_product_details }
