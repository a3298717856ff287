# Generated from the vault Raw (1:73c3f76abcf5). Change that, and generate again.
description: Adds the new links between Address, Customer.
steps:
  Staged_Lieferadresse: { type: source, table: DWH.stg_lieferadresse }
  Links_In_Lieferadresse:
    type: query
    from: Staged_Lieferadresse
    select: { address_customer_hk, address_hk, customer_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_address_customer }
  New:
    type: query
    from: Links_In_Lieferadresse
    join: [{ left: Stored, on: Stored.address_customer_hk = Links_In_Lieferadresse.address_customer_hk }]
    where: Stored.address_customer_hk is null
    group_by: [Links_In_Lieferadresse.address_customer_hk, Links_In_Lieferadresse.address_hk, Links_In_Lieferadresse.customer_hk]
    select:
      address_customer_hk: Links_In_Lieferadresse.address_customer_hk
      address_hk: Links_In_Lieferadresse.address_hk
      customer_hk: Links_In_Lieferadresse.customer_hk
      load_date: min(Links_In_Lieferadresse.load_date)
      record_source: "'Lieferadresse'"
  Load: { type: target, from: New, table: DWH.lnk_address_customer }
