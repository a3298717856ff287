# Generated from the vault Raw (1:1b2bedbb8d0a). Change that, and generate again.
description: Adds what has changed in Lieferadresse.
steps:
  Staged: { type: source, table: DWH.stg_lieferadresse }
  Errors: { type: source, table: DWH.raw_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_address_details' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.address_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and address_hk != '00000000000000000000000000000000'
    select:
      address_hk:
      street: Strasse
      house_number: Hausnummer
      addition: Adresszusatz
      postcode: Plz
      city: Ort
      region: Land
      load_date:
      record_source:
      hash_diff: address_details_diff
  Stored: { type: source, table: DWH.sat_address_details }
  Latest:
    type: query
    from: Stored
    group_by: [address_hk]
    select: { address_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.address_hk = Stored.address_hk and Latest.load_date = Stored.load_date }]
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.address_hk = Delivered.address_hk }]
    where: Current.address_hk is null or Current.hash_diff != Delivered.hash_diff
    distinct: true
  Load: { type: target, from: Changed, table: DWH.sat_address_details }
