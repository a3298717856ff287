# Generated from the vault Business (1:4794c7e4ba82). Change that, and generate again.
description: Reports the rows of Club_Orders that have a problem.
steps:
  Staged: { type: source, table: DWH.stg_club_orders }
  Without_Order:
    type: query
    from: Staged
    where: order_hk = '00000000000000000000000000000000'
    add: { error_object: "'hub_order'", error_problem: "'missing key'", error_key: Staged.order_hk }
  Disputed_Order_Club_Tracking:
    type: query
    from: Staged
    where: order_hk != '00000000000000000000000000000000'
    group_by: [order_hk]
    having: count_distinct(order_club_hk) > 1
    select: [order_hk]
  Conflicting_Order_Club_Tracking:
    type: query
    from: Staged
    join: [{ inner: Disputed_Order_Club_Tracking, on: Disputed_Order_Club_Tracking.order_hk = Staged.order_hk }]
    add: { error_object: "'sat_order_club_tracking'", error_problem: "'conflict'", error_key: Staged.order_hk }
  Faulty: { type: merge, from: [Without_Order, Conflicting_Order_Club_Tracking] }
  Reported: { type: source, table: DWH.business_error }
  New:
    type: query
    from: Faulty
    join:
      - left: Reported
        on: Reported.hash_key = Faulty.error_key and Reported.object = Faulty.error_object and Reported.problem = Faulty.error_problem and Reported.load_date = Faulty.load_date and Reported.record_source = Faulty.record_source
    where: Reported.hash_key is null
    distinct: true
  Nested: { type: nest, from: New, column: error_row, select: [order_id, club_id] }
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
