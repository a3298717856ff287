# Generated from the vault Raw (1:c5f599f9452b). Change that, and generate again.
description: Reads Vereinspartner, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/webshop/p[$g_Period]/vereinspartner.csv"
    format: Vereinspartner
  Keyed:
    type: query
    from: Delivered
    select:
      VereinsPartnerID:
      KundeIDVerein:
      Rabatt1:
      Rabatt2:
      Rabatt3:
      club_bk: nullif(trim(VereinsPartnerID), '')
      contact_bk: KundeIDVerein
      load_date: $g_Load_Date
      record_source: "'Vereinspartner'"
  Hashed:
    type: query
    from: Keyed
    add:
      club_hk: ifthenelse(club_bk is null, '00000000000000000000000000000000', md5(hash_input(club_bk)))
      contact_hk: ifthenelse(contact_bk is null, '00000000000000000000000000000000', md5(hash_input(contact_bk)))
      club_discounts_diff: md5(hash_input(Rabatt1, Rabatt2, Rabatt3))
  Linked: { type: query, from: Hashed, add: { club_contact_hk: "md5(hash_input(club_hk, contact_hk))" } }
  Stage: { type: target, from: Linked, table: DWH.stg_vereinspartner, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Vereinspartner is empty, which would delete all that it has ever had. Deliver it whole.
