description: Type 3. A store that changes its region keeps the one that was stored before.
steps:
  Staged: { type: source, table: DWH.stage.store }
  In_Order: { type: query, from: Staged, drop: changed_at, order_by: [changed_at, store_id] }
  Changes:
    type: table_comparison
    from: In_Order
    table: DWH.dim_store
    keys: [store_id]
    duplicates: last
  Remembered:
    type: query
    from: Changes
    add:
      previous_region: ifthenelse(region != before_image(region), before_image(region), previous_region)
  Keyed: { type: key_generation, from: Remembered, table: DWH.dim_store, column: store_key }
  Load: { type: target, from: Keyed, table: DWH.dim_store }
