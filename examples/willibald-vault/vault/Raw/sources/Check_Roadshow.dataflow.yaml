# Generated from the vault Raw (1:54771f7b3207). Change that, and generate again.
description: Reports the rows of Roadshow that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_roadshow }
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
  Without_Club:
    type: query
    from: Staged
    where: club_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_club'", error_problem: "'missing key'", error_key: Staged.club_hk }
  Stored_Club: { type: source, table: DWH.sat_club_discounts }
  Stored_Club_Keys: { type: query, from: Stored_Club, select: { error_key: club_hk } }
  Arriving_Club: { type: source, table: DWH.stg_vereinspartner }
  Arriving_Club_Keys: { type: query, from: Arriving_Club, select: { error_key: club_hk } }
  Known_Club: { type: merge, from: [Stored_Club_Keys, Arriving_Club_Keys] }
  Unknown_Club:
    type: query
    from: Staged
    join: [{ left: Known_Club, on: Known_Club.error_key = Staged.club_hk }]
    where: Known_Club.error_key is null and club_hk != '00000000000000000000000000000000'
    add: { error_object: "'hub_club'", error_problem: "'unknown key'", error_key: Staged.club_hk }
  Stored_Customer: { type: source, table: DWH.sat_customer_details }
  Stored_Customer_Keys: { type: query, from: Stored_Customer, select: { error_key: customer_hk } }
  Arriving_Customer: { type: source, table: DWH.stg_kunde }
  Arriving_Customer_Keys: { type: query, from: Arriving_Customer, select: { error_key: customer_hk } }
  Known_Customer: { type: merge, from: [Stored_Customer_Keys, Arriving_Customer_Keys] }
  Unknown_Customer:
    type: query
    from: Staged
    join: [{ left: Known_Customer, on: Known_Customer.error_key = Staged.customer_hk }]
    where: Known_Customer.error_key is null and customer_hk != '00000000000000000000000000000000'
    add: { error_object: "'hub_customer'", error_problem: "'unknown key'", error_key: Staged.customer_hk }
  Disputed_Sale_Amounts:
    type: query
    from: Staged
    group_by: [sale_hk]
    having: count_distinct(sale_amounts_diff) > 1
    select: [sale_hk]
  Conflicting_Sale_Amounts:
    type: query
    from: Staged
    join: [{ inner: Disputed_Sale_Amounts, on: Disputed_Sale_Amounts.sale_hk = Staged.sale_hk }]
    add: { error_object: "'sat_sale_amounts'", error_problem: "'conflict'", error_key: Staged.sale_hk }
  Faulty:
    type: merge
    from: [Without_Order, Without_Line, Without_Product, Unknown_Product, Without_Club, Unknown_Club, Unknown_Customer, Conflicting_Sale_Amounts]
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
    select: [BestellungID, KundeID, VereinsPartnerID, Kaufdatum, Kreditkarte, GueltigBis, KKFirma, ProduktID, Menge, Preis, Rabatt]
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
