# Generated from the vault Business (1:cda981b87ffc). Change that, and generate again.
description: Reads Club_Orders, and computes its keys and hashes.
steps:
  Delivered: { type: source, table: DWH.rule_club_order }
  Keyed:
    type: query
    from: Delivered
    select:
      order_id:
      club_id:
      order_bk: nullif(trim(order_id), '')
      club_bk: nullif(trim(club_id), '')
      load_date: $g_Load_Date
      record_source: "'Club_Orders'"
  Hashed:
    type: query
    from: Keyed
    add:
      order_hk: ifthenelse(order_bk is null, '00000000000000000000000000000000', md5(hash_input(order_bk)))
      club_hk: ifthenelse(club_bk is null, '00000000000000000000000000000000', md5(hash_input(club_bk)))
  Linked: { type: query, from: Hashed, add: { order_club_hk: "md5(hash_input(order_hk, club_hk))" } }
  Stage: { type: target, from: Linked, table: DWH.stg_club_orders, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
