# Generated from the vault Raw (1:aec8bda7644c). Change that, and generate again.
description: Adds the new codes of Produkt_Typ.
steps:
  Staged: { type: source, table: DWH.stg_produkt_typ }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'ref_product_type' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.product_type_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and product_type_hk != '00000000000000000000000000000000'
    select:
      product_type_hk:
      product_type: Typ
      name: Bezeichnung
      load_date:
      record_source:
      hash_diff: product_type_diff
  Current: { type: source, table: DWH.ref_product_type }
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.product_type_hk = Delivered.product_type_hk }]
    where: Current.product_type_hk is null
    distinct: true
  Load: { type: target, from: Changed, table: DWH.ref_product_type }
