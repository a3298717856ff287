# Generated from the vault Raw (1:797180386bb6). Change that, and generate again.
description: Reports the rows of Produkt that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_produkt }
  Without_Product:
    type: query
    from: Staged
    where: product_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_product'", error_problem: "'missing key'", error_key: Staged.product_hk }
  Without_Category:
    type: query
    from: Staged
    where: category_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_category'", error_problem: "'missing key'", error_key: Staged.category_hk }
  Disputed_Product_Details:
    type: query
    from: Staged
    where: product_hk != '00000000000000000000000000000000'
    group_by: [product_hk]
    having: count_distinct(product_details_diff) > 1
    select: [product_hk]
  Conflicting_Product_Details:
    type: query
    from: Staged
    join: [{ inner: Disputed_Product_Details, on: Disputed_Product_Details.product_hk = Staged.product_hk }]
    add: { error_object: "'sat_product_details'", error_problem: "'conflict'", error_key: Staged.product_hk }
  Disputed_Product_Category_Tracking:
    type: query
    from: Staged
    where: product_hk != '00000000000000000000000000000000'
    group_by: [product_hk]
    having: count_distinct(product_category_hk) > 1
    select: [product_hk]
  Conflicting_Product_Category_Tracking:
    type: query
    from: Staged
    join:
      - inner: Disputed_Product_Category_Tracking
        on: Disputed_Product_Category_Tracking.product_hk = Staged.product_hk
    add:
      error_object: "'sat_product_category_tracking'"
      error_problem: "'conflict'"
      error_key: Staged.product_hk
  Faulty:
    type: merge
    from: [Without_Product, Without_Category, Conflicting_Product_Details, Conflicting_Product_Category_Tracking]
  Reported: { type: source, table: DWH.raw_error }
  New:
    type: query
    from: Faulty
    join:
      - left: Reported
        on: Reported.hash_key = Faulty.error_key and Reported.object = Faulty.error_object and Reported.problem = Faulty.error_problem and Reported.load_date = Faulty.load_date and Reported.record_source = Faulty.record_source
    where: Reported.hash_key is null
    distinct: true
  Nested:
    type: nest
    from: New
    column: error_row
    select: [ProduktID, KatID, Bezeichnung, Umfang, Typ, Preis, Pflanzort, Pflanzabstand]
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
