# Generated from the vault Raw (1:d6a059c81179). Change that, and generate again.
description: Reports the rows of Lieferung that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_lieferung }
  Without_Line:
    type: query
    from: Staged
    where: line_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_line'", error_problem: "'missing key'", error_key: Staged.line_hk }
  Without_Address:
    type: query
    from: Staged
    where: address_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_address'", error_problem: "'missing key'", error_key: Staged.address_hk }
  Without_Carrier:
    type: query
    from: Staged
    where: carrier_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_carrier'", error_problem: "'missing key'", error_key: Staged.carrier_hk }
  Faulty: { type: merge, from: [Without_Line, Without_Address, Without_Carrier] }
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
    select: [BestellungID, PosID, LieferAdrID, LieferDienstID, LieferDatum]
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
