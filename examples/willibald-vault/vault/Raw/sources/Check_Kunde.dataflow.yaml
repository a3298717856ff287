# Generated from the vault Raw (1:76b76bb8efa6). Change that, and generate again.
description: Reports the rows of Kunde that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_kunde }
  Without_Customer:
    type: query
    from: Staged
    where: customer_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_customer'", error_problem: "'missing key'", error_key: Staged.customer_hk }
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
  Disputed_Customer_Details:
    type: query
    from: Staged
    where: customer_hk != '00000000000000000000000000000000'
    group_by: [customer_hk]
    having: count_distinct(customer_details_diff) > 1
    select: [customer_hk]
  Conflicting_Customer_Details:
    type: query
    from: Staged
    join: [{ inner: Disputed_Customer_Details, on: Disputed_Customer_Details.customer_hk = Staged.customer_hk }]
    add: { error_object: "'sat_customer_details'", error_problem: "'conflict'", error_key: Staged.customer_hk }
  Disputed_Customer_Club_Tracking:
    type: query
    from: Staged
    where: customer_hk != '00000000000000000000000000000000'
    group_by: [customer_hk]
    having: count_distinct(customer_club_hk) > 1
    select: [customer_hk]
  Conflicting_Customer_Club_Tracking:
    type: query
    from: Staged
    join:
      - inner: Disputed_Customer_Club_Tracking
        on: Disputed_Customer_Club_Tracking.customer_hk = Staged.customer_hk
    add:
      error_object: "'sat_customer_club_tracking'"
      error_problem: "'conflict'"
      error_key: Staged.customer_hk
  Faulty:
    type: merge
    from: [Without_Customer, Unknown_Club, Conflicting_Customer_Details, Conflicting_Customer_Club_Tracking]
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
    select: [KundeID, VereinsPartnerID, Vorname, Name, Geschlecht, Geburtsdatum, Telefon, Mobil, Email, Kreditkarte, GueltigBis, KKFirma]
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
