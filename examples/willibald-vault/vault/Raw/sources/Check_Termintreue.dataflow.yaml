# Generated from the vault Raw (1:2c4147e95c67). Change that, and generate again.
description: Reports the rows of Termintreue that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_termintreue }
  Without_Punctuality:
    type: query
    from: Staged
    where: punctuality_hk = '00000000000000000000000000000000'
    add: { error_object: "'ref_punctuality'", error_problem: "'missing key'", error_key: Staged.punctuality_hk }
  Disputed_Punctuality:
    type: query
    from: Staged
    where: punctuality_hk != '00000000000000000000000000000000'
    group_by: [punctuality_hk]
    having: count_distinct(punctuality_diff) > 1
    select: [punctuality_hk]
  Conflicting_Punctuality:
    type: query
    from: Staged
    join: [{ inner: Disputed_Punctuality, on: Disputed_Punctuality.punctuality_hk = Staged.punctuality_hk }]
    add: { error_object: "'ref_punctuality'", error_problem: "'conflict'", error_key: Staged.punctuality_hk }
  Faulty: { type: merge, from: [Without_Punctuality, Conflicting_Punctuality] }
  Reported: { type: source, table: DWH.raw_error }
  New:
    type: query
    from: Faulty
    join:
      - left: Reported
        on: Reported.hash_key = Faulty.error_key and Reported.object = Faulty.error_object and Reported.problem = Faulty.error_problem and Reported.load_date = Faulty.load_date and Reported.record_source = Faulty.record_source
    where: Reported.hash_key is null
    distinct: true
  Nested: { type: nest, from: New, column: error_row, select: [Von, Bis, Bezeichnung, Bewertung] }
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
