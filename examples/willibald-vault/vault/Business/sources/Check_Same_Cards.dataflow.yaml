# Generated from the vault Business (1:88b2f120a149). Change that, and generate again.
description: Reports the rows of Same_Cards that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_same_cards }
  Without_Card:
    type: query
    from: Staged
    where: card_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_card'", error_problem: "'missing key'", error_key: Staged.card_hk }
  Disputed_Same_Card_Tracking:
    type: query
    from: Staged
    where: card_hk != '00000000000000000000000000000000'
    group_by: [card_hk]
    having: count_distinct(same_card_hk) > 1
    select: [card_hk]
  Conflicting_Same_Card_Tracking:
    type: query
    from: Staged
    join: [{ inner: Disputed_Same_Card_Tracking, on: Disputed_Same_Card_Tracking.card_hk = Staged.card_hk }]
    add: { error_object: "'sat_same_card_tracking'", error_problem: "'conflict'", error_key: Staged.card_hk }
  Faulty: { type: merge, from: [Without_Card, Conflicting_Same_Card_Tracking] }
  Reported: { type: source, table: DWH.business_error }
  New:
    type: query
    from: Faulty
    join:
      - left: Reported
        on: Reported.hash_key = Faulty.error_key and Reported.object = Faulty.error_object and Reported.problem = Faulty.error_problem and Reported.load_date = Faulty.load_date and Reported.record_source = Faulty.record_source
    where: Reported.hash_key is null
    distinct: true
  Nested: { type: nest, from: New, column: error_row, select: [card_number, company, expiry, held_expiry] }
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
  Report: { type: target, from: Errors, table: DWH.business_error }
