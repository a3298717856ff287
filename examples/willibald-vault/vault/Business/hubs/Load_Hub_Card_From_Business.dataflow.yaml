# Generated from the vault Business (1:07d114c8b598). Change that, and generate again.
description: Adds the new keys of Card.
steps:
  Staged_Same_Cards: { type: source, table: DWH.stg_same_cards }
  Card_In_Same_Cards:
    type: query
    from: Staged_Same_Cards
    where: card_hk != '00000000000000000000000000000000'
    select: { card_hk, card_number: card_bk1, company: card_bk2, expiry: card_bk3, load_date, source_rank: 1 }
  Held_Card_In_Same_Cards:
    type: query
    from: Staged_Same_Cards
    where: held_card_hk != '00000000000000000000000000000000'
    select:
      card_hk: held_card_hk
      card_number: held_card_bk1
      company: held_card_bk2
      expiry: held_card_bk3
      load_date:
      source_rank: 1
  Offered: { type: merge, from: [Card_In_Same_Cards, Held_Card_In_Same_Cards] }
  Stored: { type: source, table: DWH.hub_card }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.card_hk = Offered.card_hk }]
    where: Stored.card_hk is null
    group_by: [Offered.card_hk, Offered.card_number, Offered.company, Offered.expiry]
    select:
      card_hk: Offered.card_hk
      card_number: Offered.card_number
      company: Offered.company
      expiry: Offered.expiry
      load_date: min(Offered.load_date)
      record_source: "'Same_Cards'"
  Load: { type: target, from: New, table: DWH.hub_card }
