# Generated from the vault Raw (1:277a8c32aea6). Change that, and generate again.
description: Reports the rows of Produkt_Typ that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_produkt_typ }
  Without_Product_Type:
    type: query
    from: Staged
    where: product_type_hk = '00000000000000000000000000000000'
    add: { error_object: "'ref_product_type'", error_problem: "'missing key'", error_key: Staged.product_type_hk }
  Disputed_Product_Type:
    type: query
    from: Staged
    where: product_type_hk != '00000000000000000000000000000000'
    group_by: [product_type_hk]
    having: count_distinct(product_type_diff) > 1
    select: [product_type_hk]
  Conflicting_Product_Type:
    type: query
    from: Staged
    join: [{ inner: Disputed_Product_Type, on: Disputed_Product_Type.product_type_hk = Staged.product_type_hk }]
    add: { error_object: "'ref_product_type'", error_problem: "'conflict'", error_key: Staged.product_type_hk }
  Stored_Product_Type: { type: source, table: DWH.ref_product_type }
  Changed_Product_Type:
    type: query
    from: Staged
    join: [{ inner: Stored_Product_Type, on: Stored_Product_Type.product_type_hk = Staged.product_type_hk }]
    where: Stored_Product_Type.hash_diff != Staged.product_type_diff
    add: { error_object: "'ref_product_type'", error_problem: "'changed'", error_key: Staged.product_type_hk }
  Faulty: { type: merge, from: [Without_Product_Type, Conflicting_Product_Type, Changed_Product_Type] }
  Reported: { type: source, table: DWH.raw_error }
  New:
    type: query
    from: Faulty
    join:
      - left: Reported
        on: Reported.hash_key = Faulty.error_key and Reported.object = Faulty.error_object and Reported.problem = Faulty.error_problem and Reported.load_date = Faulty.load_date and Reported.record_source = Faulty.record_source
    where: Reported.hash_key is null
    distinct: true
  Nested: { type: nest, from: New, column: error_row, select: [Typ, Bezeichnung] }
  Errors:
    type: query
    from: Nested
    select:
      load_date:
      record_source:
      object: error_object
      problem: error_problem
      hash_key: error_key
      source_row: load_to_json(error_row)
  Report: { type: target, from: Errors, table: DWH.raw_error }
