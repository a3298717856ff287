# Generated from the vault Business (1:87bfe497efc0). Change that, and generate again.
description: Adds the new links between Card, Held_Card.
steps:
  Staged_Same_Cards: { type: source, table: DWH.stg_same_cards }
  Links_In_Same_Cards:
    type: query
    from: Staged_Same_Cards
    select: { same_card_hk, card_hk, held_card_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_same_card }
  New:
    type: query
    from: Links_In_Same_Cards
    join: [{ left: Stored, on: Stored.same_card_hk = Links_In_Same_Cards.same_card_hk }]
    where: Stored.same_card_hk is null
    group_by: [Links_In_Same_Cards.same_card_hk, Links_In_Same_Cards.card_hk, Links_In_Same_Cards.held_card_hk]
    select:
      same_card_hk: Links_In_Same_Cards.same_card_hk
      card_hk: Links_In_Same_Cards.card_hk
      held_card_hk: Links_In_Same_Cards.held_card_hk
      load_date: min(Links_In_Same_Cards.load_date)
      record_source: "'Same_Cards'"
  Load: { type: target, from: New, table: DWH.lnk_same_card }
