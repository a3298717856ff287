# Generated from the vault Raw (1:b05af45b39ca). Change that, and generate again.
description: Reads Produktkategorie, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/webshop/p[$g_Period]/produktkategorie.csv"
    format: Produktkategorie
  Keyed:
    type: query
    from: Delivered
    select:
      KatID:
      OberKatID:
      Name:
      category_bk: nullif(trim(KatID), '')
      parent_category_bk: nullif(trim(OberKatID), '')
      load_date: $g_Load_Date
      record_source: "'Produktkategorie'"
  Hashed:
    type: query
    from: Keyed
    add:
      category_hk: ifthenelse(category_bk is null, '00000000000000000000000000000000', md5(hash_input(category_bk)))
      parent_category_hk: ifthenelse(parent_category_bk is null, '00000000000000000000000000000000', md5(hash_input(parent_category_bk)))
      category_details_diff: md5(hash_input(Name))
  Linked:
    type: query
    from: Hashed
    add: { category_parent_hk: "md5(hash_input(category_hk, parent_category_hk))" }
  Stage: { type: target, from: Linked, table: DWH.stg_produktkategorie, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Produktkategorie is empty, which would delete all that it has ever had. Deliver it whole.
