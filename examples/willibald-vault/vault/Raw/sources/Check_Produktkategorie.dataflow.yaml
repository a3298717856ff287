# Generated from the vault Raw (1:f1a7c40b5a6a). Change that, and generate again.
description: Reports the rows of Produktkategorie that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_produktkategorie }
  Without_Category:
    type: query
    from: Staged
    where: category_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_category'", error_problem: "'missing key'", error_key: Staged.category_hk }
  Disputed_Category_Details:
    type: query
    from: Staged
    where: category_hk != '00000000000000000000000000000000'
    group_by: [category_hk]
    having: count_distinct(category_details_diff) > 1
    select: [category_hk]
  Conflicting_Category_Details:
    type: query
    from: Staged
    join: [{ inner: Disputed_Category_Details, on: Disputed_Category_Details.category_hk = Staged.category_hk }]
    add: { error_object: "'sat_category_details'", error_problem: "'conflict'", error_key: Staged.category_hk }
  Disputed_Category_Parent_Tracking:
    type: query
    from: Staged
    where: category_hk != '00000000000000000000000000000000'
    group_by: [category_hk]
    having: count_distinct(category_parent_hk) > 1
    select: [category_hk]
  Conflicting_Category_Parent_Tracking:
    type: query
    from: Staged
    join:
      - inner: Disputed_Category_Parent_Tracking
        on: Disputed_Category_Parent_Tracking.category_hk = Staged.category_hk
    add:
      error_object: "'sat_category_parent_tracking'"
      error_problem: "'conflict'"
      error_key: Staged.category_hk
  Faulty:
    type: merge
    from: [Without_Category, Conflicting_Category_Details, Conflicting_Category_Parent_Tracking]
  Reported: { type: source, table: DWH.raw_error }
  New:
    type: query
    from: Faulty
    join:
      - left: Reported
        on: Reported.hash_key = Faulty.error_key and Reported.object = Faulty.error_object and Reported.problem = Faulty.error_problem and Reported.load_date = Faulty.load_date and Reported.record_source = Faulty.record_source
    where: Reported.hash_key is null
    distinct: true
  Nested: { type: nest, from: New, column: error_row, select: [KatID, OberKatID, Name] }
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
