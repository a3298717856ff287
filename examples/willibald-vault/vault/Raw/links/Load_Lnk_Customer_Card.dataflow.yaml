# Generated from the vault Raw (1:44ece651cc78). Change that, and generate again.
description: Adds the new links between Customer, Card.
steps:
  Staged_Kunde: { type: source, table: DWH.stg_kunde }
  Links_In_Kunde:
    type: query
    from: Staged_Kunde
    select: { customer_card_hk, customer_hk, card_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_customer_card }
  New:
    type: query
    from: Links_In_Kunde
    join: [{ left: Stored, on: Stored.customer_card_hk = Links_In_Kunde.customer_card_hk }]
    where: Stored.customer_card_hk is null
    group_by: [Links_In_Kunde.customer_card_hk, Links_In_Kunde.customer_hk, Links_In_Kunde.card_hk]
    select:
      customer_card_hk: Links_In_Kunde.customer_card_hk
      customer_hk: Links_In_Kunde.customer_hk
      card_hk: Links_In_Kunde.card_hk
      load_date: min(Links_In_Kunde.load_date)
      record_source: "'Kunde'"
  Load: { type: target, from: New, table: DWH.lnk_customer_card }
