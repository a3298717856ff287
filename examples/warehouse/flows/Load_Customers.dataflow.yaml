description: Type 2. A move or a new segment begins a version at the time that it happened. A new name overwrites the open one.
steps:
  Staged: { type: source, table: DWH.stage.customer }
  Versions:
    type: history_preserving
    from: Staged
    table: DWH.dim_customer
    keys: [customer_id]
    compare: [city, segment]
    effective: changed_at
    valid_from: valid_from
    valid_to: valid_to
    low_date: 1900-01-01
    current_flag: is_current
  Keyed: { type: key_generation, from: Versions, table: DWH.dim_customer, column: customer_key }
  Load: { type: target, from: Keyed, table: DWH.dim_customer }
