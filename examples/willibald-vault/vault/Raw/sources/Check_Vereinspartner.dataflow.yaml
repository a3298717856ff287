# Generated from the vault Raw (1:1a286bbf4b1e). Change that, and generate again.
description: Reports the rows of Vereinspartner that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_vereinspartner }
  Without_Club:
    type: query
    from: Staged
    where: club_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_club'", error_problem: "'missing key'", error_key: Staged.club_hk }
  Without_Contact:
    type: query
    from: Staged
    where: contact_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_contact'", error_problem: "'missing key'", error_key: Staged.contact_hk }
  Stored_Contact: { type: source, table: DWH.sat_customer_details }
  Stored_Contact_Keys: { type: query, from: Stored_Contact, select: { error_key: customer_hk } }
  Arriving_Contact: { type: source, table: DWH.stg_kunde }
  Arriving_Contact_Keys: { type: query, from: Arriving_Contact, select: { error_key: customer_hk } }
  Known_Contact: { type: merge, from: [Stored_Contact_Keys, Arriving_Contact_Keys] }
  Unknown_Contact:
    type: query
    from: Staged
    join: [{ left: Known_Contact, on: Known_Contact.error_key = Staged.contact_hk }]
    where: Known_Contact.error_key is null and contact_hk != '00000000000000000000000000000000'
    add: { error_object: "'hub_contact'", error_problem: "'unknown key'", error_key: Staged.contact_hk }
  Disputed_Club_Discounts:
    type: query
    from: Staged
    where: club_hk != '00000000000000000000000000000000'
    group_by: [club_hk]
    having: count_distinct(club_discounts_diff) > 1
    select: [club_hk]
  Conflicting_Club_Discounts:
    type: query
    from: Staged
    join: [{ inner: Disputed_Club_Discounts, on: Disputed_Club_Discounts.club_hk = Staged.club_hk }]
    add: { error_object: "'sat_club_discounts'", error_problem: "'conflict'", error_key: Staged.club_hk }
  Disputed_Club_Contact_Tracking:
    type: query
    from: Staged
    where: club_hk != '00000000000000000000000000000000'
    group_by: [club_hk]
    having: count_distinct(club_contact_hk) > 1
    select: [club_hk]
  Conflicting_Club_Contact_Tracking:
    type: query
    from: Staged
    join: [{ inner: Disputed_Club_Contact_Tracking, on: Disputed_Club_Contact_Tracking.club_hk = Staged.club_hk }]
    add: { error_object: "'sat_club_contact_tracking'", error_problem: "'conflict'", error_key: Staged.club_hk }
  Faulty:
    type: merge
    from: [Without_Club, Without_Contact, Unknown_Contact, Conflicting_Club_Discounts, Conflicting_Club_Contact_Tracking]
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
    select: [VereinsPartnerID, KundeIDVerein, Rabatt1, Rabatt2, Rabatt3]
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
