# Generated from the vault Raw (1:120da230a529). Change that, and generate again.
description: Reads Lieferdienst, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/webshop/p[$g_Period]/lieferdienst.csv"
    format: Lieferdienst
  Keyed:
    type: query
    from: Delivered
    select:
      LieferDienstID:
      Name:
      Telefon:
      Fax:
      Email:
      Strasse:
      Hausnummer:
      Plz:
      Ort:
      Land:
      carrier_bk: LieferDienstID
      load_date: $g_Load_Date
      record_source: "'Lieferdienst'"
  Hashed:
    type: query
    from: Keyed
    add:
      carrier_hk: ifthenelse(carrier_bk is null, '00000000000000000000000000000000', md5(hash_input(carrier_bk)))
      carrier_details_diff: md5(hash_input(Name, Telefon, Fax, Email, Strasse, Hausnummer, Plz, Ort, Land))
  Stage: { type: target, from: Hashed, table: DWH.stg_lieferdienst, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Lieferdienst is empty, which would delete all that it has ever had. Deliver it whole.
