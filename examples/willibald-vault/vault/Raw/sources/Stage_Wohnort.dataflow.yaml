# Generated from the vault Raw (1:a1a8d67990dc). Change that, and generate again.
description: Reads Wohnort, and computes its keys and hashes.
steps:
  Delivered: { type: source, file: "[$$Data]/willibald/webshop/p[$g_Period]/wohnort.csv", format: Wohnort }
  Keyed:
    type: query
    from: Delivered
    select:
      KundeID:
      Von:
      Bis:
      Strasse:
      Hausnummer:
      Adresszusatz:
      Plz:
      Ort:
      Land:
      customer_bk: KundeID
      load_date: $g_Load_Date
      record_source: "'Wohnort'"
  Hashed:
    type: query
    from: Keyed
    add:
      customer_hk: ifthenelse(customer_bk is null, '00000000000000000000000000000000', md5(hash_input(customer_bk)))
      customer_residences_diff: md5(hash_input(Bis, Strasse, Hausnummer, Adresszusatz, Plz, Ort, Land))
  Linked: { type: query, from: Hashed, add: { customer_residences_hk: "md5(hash_input(customer_hk, Von))" } }
  Stage: { type: target, from: Linked, table: DWH.stg_wohnort, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Wohnort is empty, which would delete all that it has ever had. Deliver it whole.
