# Generated from the vault Raw (1:cdd68fc25e78). Change that, and generate again.
description: Reports the rows of Wohnort that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_wohnort }
  Without_Customer:
    type: query
    from: Staged
    where: customer_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_customer'", error_problem: "'missing key'", error_key: Staged.customer_hk }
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
  Disputed_Customer_Residences:
    type: query
    from: Staged
    where: customer_hk != '00000000000000000000000000000000'
    group_by: [customer_residences_hk]
    having: count_distinct(customer_residences_diff) > 1
    select: [customer_residences_hk]
  Conflicting_Customer_Residences:
    type: query
    from: Staged
    join:
      - inner: Disputed_Customer_Residences
        on: Disputed_Customer_Residences.customer_residences_hk = Staged.customer_residences_hk
    add:
      error_object: "'sat_customer_residences'"
      error_problem: "'conflict'"
      error_key: Staged.customer_residences_hk
  Faulty: { type: merge, from: [Without_Customer, Unknown_Customer, Conflicting_Customer_Residences] }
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
    select: [KundeID, Von, Bis, Strasse, Hausnummer, Adresszusatz, Plz, Ort, Land]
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
