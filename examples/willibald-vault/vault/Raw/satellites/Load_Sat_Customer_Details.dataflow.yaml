# Generated from the vault Raw (1:ed0f8f52136a). Change that, and generate again.
description: Adds what has changed in Kunde.
steps:
  Staged: { type: source, table: DWH.stg_kunde }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_customer_details' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.customer_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and customer_hk != '00000000000000000000000000000000'
    select:
      customer_hk:
      given_name: Vorname
      family_name: Name
      gender: Geschlecht
      born_on: Geburtsdatum
      phone: Telefon
      mobile: Mobil
      email: Email
      load_date:
      record_source:
      hash_diff: customer_details_diff
  Stored: { type: source, table: DWH.sat_customer_details }
  Latest:
    type: query
    from: Stored
    group_by: [customer_hk]
    select: { customer_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.customer_hk = Stored.customer_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.customer_hk = Delivered.customer_hk }]
    where: Current.customer_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_customer_details }
