# Generated from the vault Raw (1:ef31b79036e2). Change that, and generate again.
description: Adds what has changed in Wohnort, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_wohnort }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_customer_residences' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.customer_residences_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and customer_hk != '00000000000000000000000000000000'
    select:
      customer_residences_hk:
      customer_hk:
      moved_in: Von
      moved_out: Bis
      street: Strasse
      house_number: Hausnummer
      addition: Adresszusatz
      postcode: Plz
      city: Ort
      region: Land
      load_date:
      record_source:
      hash_diff: customer_residences_diff
      is_deleted: 0
  Stored: { type: source, table: DWH.sat_customer_residences }
  Latest:
    type: query
    from: Stored
    group_by: [customer_residences_hk]
    select: { customer_residences_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.customer_residences_hk = Stored.customer_residences_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.customer_residences_hk = Delivered.customer_residences_hk }]
    where: Current.customer_residences_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: customer_hk != '00000000000000000000000000000000'
    select: { load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - cross: Delivery
      - left: Delivered
        on: Delivered.customer_residences_hk = Current.customer_residences_hk
      - left: Conflicts
        on: error_key = Current.customer_residences_hk and error_date = Delivery.load_date
    where: Delivered.customer_residences_hk is null and error_key is null
    select:
      customer_residences_hk: Current.customer_residences_hk
      customer_hk: Current.customer_hk
      moved_in: Current.moved_in
      moved_out: null
      street: null
      house_number: null
      addition: null
      postcode: null
      city: null
      region: null
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      hash_diff: "'00000000000000000000000000000000'"
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_customer_residences }
