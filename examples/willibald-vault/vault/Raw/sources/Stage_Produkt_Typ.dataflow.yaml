# Generated from the vault Raw (1:ee863a08b243). Change that, and generate again.
description: Reads Produkt_Typ, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/reference/p[$g_Period]/ref_produkt_typ.csv"
    format: Produkt_Typ
  Keyed:
    type: query
    from: Delivered
    select: { Typ, Bezeichnung, load_date: $g_Load_Date, record_source: "'Produkt_Typ'" }
  Hashed:
    type: query
    from: Keyed
    add:
      product_type_hk: ifthenelse(Typ is null, '00000000000000000000000000000000', md5(hash_input(Typ)))
      product_type_diff: md5(hash_input(Bezeichnung))
  Stage: { type: target, from: Hashed, table: DWH.stg_produkt_typ, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
