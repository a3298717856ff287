# Generated from the vault Raw (1:1473e7ff6d64). Change that, and generate again.
description: Adds the new keys of Card.
steps:
  Staged_Kunde: { type: source, table: DWH.stg_kunde }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  One_Row: { type: row_generation }
  Card_In_Kunde:
    type: query
    from: Staged_Kunde
    where: card_hk != '00000000000000000000000000000000'
    select: { card_hk, card_number: card_bk1, company: card_bk2, expiry: card_bk3, load_date, source_rank: 1 }
  Card_In_Roadshow:
    type: query
    from: Staged_Roadshow
    where: card_hk != '00000000000000000000000000000000'
    select: { card_hk, card_number: card_bk1, company: card_bk2, expiry: card_bk3, load_date, source_rank: 2 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      card_hk: "'00000000000000000000000000000000'"
      card_number: cast(null, 'varchar(30)')
      company: cast(null, 'varchar(30)')
      expiry: cast(null, 'varchar(10)')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 3
  Offered: { type: merge, from: [Card_In_Kunde, Card_In_Roadshow, Zero_Key] }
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
      record_source: decode(min(source_rank) = 1, 'Kunde', min(source_rank) = 2, 'Roadshow', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_card }
