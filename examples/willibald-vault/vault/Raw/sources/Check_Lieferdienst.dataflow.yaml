# Generated from the vault Raw (1:14f31015c7bb). Change that, and generate again.
description: Reports the rows of Lieferdienst that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_lieferdienst }
  Without_Carrier:
    type: query
    from: Staged
    where: carrier_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_carrier'", error_problem: "'missing key'", error_key: Staged.carrier_hk }
  Disputed_Carrier_Details:
    type: query
    from: Staged
    where: carrier_hk != '00000000000000000000000000000000'
    group_by: [carrier_hk]
    having: count_distinct(carrier_details_diff) > 1
    select: [carrier_hk]
  Conflicting_Carrier_Details:
    type: query
    from: Staged
    join: [{ inner: Disputed_Carrier_Details, on: Disputed_Carrier_Details.carrier_hk = Staged.carrier_hk }]
    add: { error_object: "'sat_carrier_details'", error_problem: "'conflict'", error_key: Staged.carrier_hk }
  Faulty: { type: merge, from: [Without_Carrier, Conflicting_Carrier_Details] }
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
    select: [LieferDienstID, Name, Telefon, Fax, Email, Strasse, Hausnummer, Plz, Ort, Land]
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
