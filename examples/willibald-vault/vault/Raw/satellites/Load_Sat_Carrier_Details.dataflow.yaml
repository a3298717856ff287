# Generated from the vault Raw (1:fe637ff70f18). Change that, and generate again.
description: Adds what has changed in Lieferdienst.
steps:
  Staged: { type: source, table: DWH.stg_lieferdienst }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_carrier_details' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.carrier_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and carrier_hk != '00000000000000000000000000000000'
    select:
      carrier_hk:
      name: Name
      phone: Telefon
      fax: Fax
      email: Email
      street: Strasse
      house_number: Hausnummer
      postcode: Plz
      city: Ort
      region: Land
      load_date:
      record_source:
      hash_diff: carrier_details_diff
  Stored: { type: source, table: DWH.sat_carrier_details }
  Latest:
    type: query
    from: Stored
    group_by: [carrier_hk]
    select: { carrier_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.carrier_hk = Stored.carrier_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.carrier_hk = Delivered.carrier_hk }]
    where: Current.carrier_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_carrier_details }
