# Generated from the vault Raw (1:ff2f6aa02163). Change that, and generate again.
description: Reads Lieferung, and computes its keys and hashes.
steps:
  Delivered: { type: source, file: "[$$Data]/willibald/webshop/p[$g_Period]/lieferung.csv", format: Lieferung }
  Keyed:
    type: query
    from: Delivered
    select:
      BestellungID:
      PosID:
      LieferAdrID:
      LieferDienstID:
      LieferDatum:
      line_bk1: cast(BestellungID, 'varchar(20)')
      line_bk2: PosID
      address_bk: LieferAdrID
      carrier_bk: LieferDienstID
      load_date: $g_Load_Date
      record_source: "'Lieferung'"
  Hashed:
    type: query
    from: Keyed
    add:
      line_hk: ifthenelse(line_bk1 is null or line_bk2 is null, '00000000000000000000000000000000', md5(hash_input(line_bk1, line_bk2)))
      address_hk: ifthenelse(address_bk is null, '00000000000000000000000000000000', md5(hash_input(address_bk)))
      carrier_hk: ifthenelse(carrier_bk is null, '00000000000000000000000000000000', md5(hash_input(carrier_bk)))
  Linked:
    type: query
    from: Hashed
    add: { delivery_hk: "md5(hash_input(line_hk, address_hk, carrier_hk, LieferDatum))" }
  Stage: { type: target, from: Linked, table: DWH.stg_lieferung, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Lieferung is empty, which would delete all that it has ever had. Deliver it whole.
