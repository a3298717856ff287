# Generated from the vault Raw (1:b4150b0a96c8). Change that, and generate again.
description: Reports the rows of Position that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_position }
  Without_Order:
    type: query
    from: Staged
    where: order_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_order'", error_problem: "'missing key'", error_key: Staged.order_hk }
  Without_Line:
    type: query
    from: Staged
    where: line_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_line'", error_problem: "'missing key'", error_key: Staged.line_hk }
  Without_Product:
    type: query
    from: Staged
    where: product_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_product'", error_problem: "'missing key'", error_key: Staged.product_hk }
  Stored_Product: { type: source, table: DWH.sat_product_details }
  Stored_Product_Keys: { type: query, from: Stored_Product, select: { error_key: product_hk } }
  Arriving_Product: { type: source, table: DWH.stg_produkt }
  Arriving_Product_Keys: { type: query, from: Arriving_Product, select: { error_key: product_hk } }
  Known_Product: { type: merge, from: [Stored_Product_Keys, Arriving_Product_Keys] }
  Unknown_Product:
    type: query
    from: Staged
    join: [{ left: Known_Product, on: Known_Product.error_key = Staged.product_hk }]
    where: Known_Product.error_key is null and product_hk != '00000000000000000000000000000000'
    add: { error_object: "'hub_product'", error_problem: "'unknown key'", error_key: Staged.product_hk }
  Disputed_Line_Amounts:
    type: query
    from: Staged
    where: line_hk != '00000000000000000000000000000000'
    group_by: [line_hk]
    having: count_distinct(line_amounts_diff) > 1
    select: [line_hk]
  Conflicting_Line_Amounts:
    type: query
    from: Staged
    join: [{ inner: Disputed_Line_Amounts, on: Disputed_Line_Amounts.line_hk = Staged.line_hk }]
    add: { error_object: "'sat_line_amounts'", error_problem: "'conflict'", error_key: Staged.line_hk }
  Disputed_Line_Product_Tracking:
    type: query
    from: Staged
    where: line_hk != '00000000000000000000000000000000'
    group_by: [line_hk]
    having: count_distinct(line_product_hk) > 1
    select: [line_hk]
  Conflicting_Line_Product_Tracking:
    type: query
    from: Staged
    join: [{ inner: Disputed_Line_Product_Tracking, on: Disputed_Line_Product_Tracking.line_hk = Staged.line_hk }]
    add: { error_object: "'sat_line_product_tracking'", error_problem: "'conflict'", error_key: Staged.line_hk }
  Faulty:
    type: merge
    from: [Without_Order, Without_Line, Without_Product, Unknown_Product, Conflicting_Line_Amounts, Conflicting_Line_Product_Tracking]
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
    select: [BestellungID, PosID, ProduktID, SpezLieferAdrID, Menge, Preis]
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
