# Generated from the vault Raw (1:d041513f4c27). Change that, and generate again.
description: Reads Lieferadresse, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/webshop/p[$g_Period]/lieferadresse.csv"
    format: Lieferadresse
  Keyed:
    type: query
    from: Delivered
    select:
      LieferAdrID:
      KundeID:
      Strasse:
      Hausnummer:
      Adresszusatz:
      Plz:
      Ort:
      Land:
      address_bk: LieferAdrID
      customer_bk: KundeID
      load_date: $g_Load_Date
      record_source: "'Lieferadresse'"
  Hashed:
    type: query
    from: Keyed
    add:
      address_hk: ifthenelse(address_bk is null, '00000000000000000000000000000000', md5(hash_input(address_bk)))
      customer_hk: ifthenelse(customer_bk is null, '00000000000000000000000000000000', md5(hash_input(customer_bk)))
      address_details_diff: md5(hash_input(Strasse, Hausnummer, Adresszusatz, Plz, Ort, Land))
  Linked:
    type: query
    from: Hashed
    add: { address_customer_hk: "md5(hash_input(address_hk, customer_hk))" }
  Stage: { type: target, from: Linked, table: DWH.stg_lieferadresse, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Lieferadresse is empty, which would delete all that it has ever had. Deliver it whole.
