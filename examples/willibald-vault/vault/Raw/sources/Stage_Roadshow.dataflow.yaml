# Generated from the vault Raw (1:328741b2a6b4). Change that, and generate again.
description: Reads Roadshow, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/roadshow/p[$g_Period]/rs_bestellung.csv"
    format: Roadshow
  Keyed:
    type: query
    from: Delivered
    select:
      BestellungID:
      KundeID:
      VereinsPartnerID:
      Kaufdatum:
      Kreditkarte:
      GueltigBis:
      KKFirma:
      ProduktID:
      Menge:
      Preis:
      Rabatt:
      order_bk: nullif(trim(BestellungID), '')
      line_bk1: nullif(trim(BestellungID), '')
      line_bk2: ProduktID
      product_bk: ProduktID
      club_bk: nullif(trim(VereinsPartnerID), '')
      customer_bk: KundeID
      card_bk1: nullif(trim(Kreditkarte), '')
      card_bk2: nullif(trim(KKFirma), '')
      card_bk3: nullif(trim(GueltigBis), '')
      load_date: $g_Load_Date
      record_source: "'Roadshow'"
  Hashed:
    type: query
    from: Keyed
    add:
      order_hk: ifthenelse(order_bk is null, '00000000000000000000000000000000', md5(hash_input(order_bk)))
      line_hk: ifthenelse(line_bk1 is null or line_bk2 is null, '00000000000000000000000000000000', md5(hash_input(line_bk1, line_bk2)))
      product_hk: ifthenelse(product_bk is null, '00000000000000000000000000000000', md5(hash_input(product_bk)))
      club_hk: ifthenelse(club_bk is null, '00000000000000000000000000000000', md5(hash_input(club_bk)))
      customer_hk: ifthenelse(customer_bk is null, '00000000000000000000000000000000', md5(hash_input(customer_bk)))
      card_hk: ifthenelse(card_bk1 is null or card_bk2 is null or card_bk3 is null, '00000000000000000000000000000000', md5(hash_input(card_bk1, card_bk2, card_bk3)))
      sale_amounts_diff: md5(hash_input(Menge, Preis, Rabatt))
  Linked:
    type: query
    from: Hashed
    add:
      order_line_hk: md5(hash_input(order_hk, line_hk))
      sale_hk: md5(hash_input(order_hk, line_hk, product_hk, club_hk, customer_hk, card_hk, Kaufdatum))
  Stage: { type: target, from: Linked, table: DWH.stg_roadshow, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
