# Generated from the vault Raw (1:039a82c0f4fc). Change that, and generate again.
description: Adds what has changed in Termintreue, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_termintreue }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'ref_punctuality' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.punctuality_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and punctuality_hk != '00000000000000000000000000000000'
    select:
      punctuality_hk:
      days_from: Von
      days_to: Bis
      band: Bezeichnung
      rating: Bewertung
      load_date:
      record_source:
      hash_diff: punctuality_diff
      is_deleted: 0
  Stored: { type: source, table: DWH.ref_punctuality }
  Latest:
    type: query
    from: Stored
    group_by: [punctuality_hk]
    select: { punctuality_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.punctuality_hk = Stored.punctuality_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.punctuality_hk = Delivered.punctuality_hk }]
    where: Current.punctuality_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: punctuality_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.punctuality_hk = Current.punctuality_hk
      - left: Conflicts
        on: error_key = Current.punctuality_hk and error_date = Delivery.load_date
    where: Delivered.punctuality_hk is null and error_key is null
    select:
      punctuality_hk: Current.punctuality_hk
      days_from: Current.days_from
      days_to: null
      band: null
      rating: null
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      hash_diff: "'00000000000000000000000000000000'"
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.ref_punctuality }
