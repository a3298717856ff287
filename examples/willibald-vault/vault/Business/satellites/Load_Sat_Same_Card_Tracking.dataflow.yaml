# Generated from the vault Business (1:08ae8eafd6e0). Change that, and generate again.
description: Adds what has changed in Same_Cards, and marks what has gone.
steps:
  Staged: { type: source, table: DWH.stg_same_cards }
  Errors: { type: source, table: DWH.business_error }
  Conflicts:
    type: query
    from: Errors
    where: object = 'sat_same_card_tracking' and problem = 'conflict'
    select: { error_key: hash_key, error_date: load_date }
    distinct: true
  Delivered:
    type: query
    from: Staged
    join:
      - left: Conflicts
        on: Conflicts.error_key = Staged.card_hk and Conflicts.error_date = Staged.load_date
    where: Conflicts.error_key is null and card_hk != '00000000000000000000000000000000'
    select: { same_card_hk, card_hk, load_date, record_source, is_deleted: 0 }
  Stored: { type: source, table: DWH.sat_same_card_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [same_card_hk]
    select: { same_card_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.same_card_hk = Stored.same_card_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Changed:
    type: query
    from: Delivered
    join: [{ left: Current, on: Current.same_card_hk = Delivered.same_card_hk }]
    where: Current.same_card_hk is null
    distinct: true
  Delivery:
    type: query
    from: Staged
    where: card_hk != '00000000000000000000000000000000'
    select: { card_hk, load_date, record_source }
    distinct: true
  Gone:
    type: query
    from: Current
    join:
      - inner: Delivery
        on: Delivery.card_hk = Current.card_hk
      - left: Delivered
        on: Delivered.same_card_hk = Current.same_card_hk
      - left: Conflicts
        on: error_key = Current.card_hk and error_date = Delivery.load_date
    where: Delivered.same_card_hk is null and error_key is null
    select:
      same_card_hk: Current.same_card_hk
      card_hk: Current.card_hk
      load_date: Delivery.load_date
      record_source: Delivery.record_source
      is_deleted: 1
  Versions: { type: merge, from: [Changed, Gone] }
  Load: { type: target, from: Versions, table: DWH.sat_same_card_tracking }
