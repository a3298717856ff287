# Generated from the vault Raw (1:e004dc978738). Change that, and generate again.
description: Reads Position, and computes its keys and hashes.
steps:
  Delivered: { type: source, file: "[$$Data]/willibald/webshop/p[$g_Period]/position.csv", format: Position }
  Keyed:
    type: query
    from: Delivered
    select:
      BestellungID:
      PosID:
      ProduktID:
      SpezLieferAdrID:
      Menge:
      Preis:
      order_bk: cast(BestellungID, 'varchar(20)')
      line_bk1: cast(BestellungID, 'varchar(20)')
      line_bk2: PosID
      product_bk: ProduktID
      address_bk: SpezLieferAdrID
      load_date: $g_Load_Date
      record_source: "'Position'"
  Hashed:
    type: query
    from: Keyed
    add:
      order_hk: ifthenelse(order_bk is null, '00000000000000000000000000000000', md5(hash_input(order_bk)))
      line_hk: ifthenelse(line_bk1 is null or line_bk2 is null, '00000000000000000000000000000000', md5(hash_input(line_bk1, line_bk2)))
      product_hk: ifthenelse(product_bk is null, '00000000000000000000000000000000', md5(hash_input(product_bk)))
      address_hk: ifthenelse(address_bk is null, '00000000000000000000000000000000', md5(hash_input(address_bk)))
      line_amounts_diff: md5(hash_input(Menge, Preis))
  Linked:
    type: query
    from: Hashed
    add:
      order_line_hk: md5(hash_input(order_hk, line_hk))
      line_product_hk: md5(hash_input(line_hk, product_hk, address_hk))
  Stage: { type: target, from: Linked, table: DWH.stg_position, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Position is empty, which would delete all that it has ever had. Deliver it whole.
