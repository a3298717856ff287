# Generated from the vault Business (1:f5597c0e2b0d). Change that, and generate again.
description: Reads Same_Cards, and computes its keys and hashes.
steps:
  Delivered: { type: source, table: DWH.rule_same_card }
  Keyed:
    type: query
    from: Delivered
    select:
      card_number:
      company:
      expiry:
      held_expiry:
      card_bk1: nullif(trim(card_number), '')
      card_bk2: nullif(trim(company), '')
      card_bk3: nullif(trim(expiry), '')
      held_card_bk1: nullif(trim(card_number), '')
      held_card_bk2: nullif(trim(company), '')
      held_card_bk3: nullif(trim(held_expiry), '')
      load_date: $g_Load_Date
      record_source: "'Same_Cards'"
  Hashed:
    type: query
    from: Keyed
    add:
      card_hk: ifthenelse(card_bk1 is null or card_bk2 is null or card_bk3 is null, '00000000000000000000000000000000', md5(hash_input(card_bk1, card_bk2, card_bk3)))
      held_card_hk: ifthenelse(held_card_bk1 is null or held_card_bk2 is null or held_card_bk3 is null, '00000000000000000000000000000000', md5(hash_input(held_card_bk1, held_card_bk2, held_card_bk3)))
  Linked: { type: query, from: Hashed, add: { same_card_hk: "md5(hash_input(card_hk, held_card_hk))" } }
  Stage: { type: target, from: Linked, table: DWH.stg_same_cards, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
