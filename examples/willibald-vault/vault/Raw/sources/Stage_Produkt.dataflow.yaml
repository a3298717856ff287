# Generated from the vault Raw (1:7b9c63c3e0b2). Change that, and generate again.
description: Reads Produkt, and computes its keys and hashes.
steps:
  Delivered: { type: source, file: "[$$Data]/willibald/webshop/p[$g_Period]/produkt.csv", format: Produkt }
  Keyed:
    type: query
    from: Delivered
    select:
      ProduktID:
      KatID:
      Bezeichnung:
      Umfang:
      Typ:
      Preis:
      Pflanzort:
      Pflanzabstand:
      product_bk: ProduktID
      category_bk: nullif(trim(KatID), '')
      load_date: $g_Load_Date
      record_source: "'Produkt'"
  Hashed:
    type: query
    from: Keyed
    add:
      product_hk: ifthenelse(product_bk is null, '00000000000000000000000000000000', md5(hash_input(product_bk)))
      category_hk: ifthenelse(category_bk is null, '00000000000000000000000000000000', md5(hash_input(category_bk)))
      product_details_diff: md5(hash_input(Bezeichnung, Umfang, Typ, Preis, Pflanzort, Pflanzabstand))
  Linked:
    type: query
    from: Hashed
    add: { product_category_hk: "md5(hash_input(product_hk, category_hk))" }
  Stage: { type: target, from: Linked, table: DWH.stg_produkt, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Produkt is empty, which would delete all that it has ever had. Deliver it whole.
