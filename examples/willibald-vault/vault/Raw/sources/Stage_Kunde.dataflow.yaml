# Generated from the vault Raw (1:00d8dc51b945). Change that, and generate again.
description: Reads Kunde, and computes its keys and hashes.
steps:
  Delivered: { type: source, file: "[$$Data]/willibald/webshop/p[$g_Period]/kunde.csv", format: Kunde }
  Keyed:
    type: query
    from: Delivered
    select:
      KundeID:
      VereinsPartnerID:
      Vorname:
      Name:
      Geschlecht:
      Geburtsdatum:
      Telefon:
      Mobil:
      Email:
      Kreditkarte:
      GueltigBis:
      KKFirma:
      customer_bk: KundeID
      club_bk: nullif(trim(VereinsPartnerID), '')
      card_bk1: nullif(trim(Kreditkarte), '')
      card_bk2: nullif(trim(KKFirma), '')
      card_bk3: nullif(trim(GueltigBis), '')
      load_date: $g_Load_Date
      record_source: "'Kunde'"
  Hashed:
    type: query
    from: Keyed
    add:
      customer_hk: ifthenelse(customer_bk is null, '00000000000000000000000000000000', md5(hash_input(customer_bk)))
      club_hk: ifthenelse(club_bk is null, '00000000000000000000000000000000', md5(hash_input(club_bk)))
      card_hk: ifthenelse(card_bk1 is null or card_bk2 is null or card_bk3 is null, '00000000000000000000000000000000', md5(hash_input(card_bk1, card_bk2, card_bk3)))
      customer_details_diff: md5(hash_input(Vorname, Name, Geschlecht, Geburtsdatum, Telefon, Mobil, Email))
  Linked:
    type: query
    from: Hashed
    add:
      customer_club_hk: md5(hash_input(customer_hk, club_hk))
      customer_card_hk: md5(hash_input(customer_hk, card_hk))
  Stage: { type: target, from: Linked, table: DWH.stg_kunde, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Kunde is empty, which would delete all that it has ever had. Deliver it whole.
