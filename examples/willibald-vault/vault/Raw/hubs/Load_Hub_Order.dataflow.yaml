# Generated from the vault Raw (1:fcda6d4b91bb). Change that, and generate again.
description: Adds the new keys of Order.
steps:
  Staged_Bestellung: { type: source, table: DWH.stg_bestellung }
  Staged_Position: { type: source, table: DWH.stg_position }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  One_Row: { type: row_generation }
  Order_In_Bestellung:
    type: query
    from: Staged_Bestellung
    where: order_hk != '00000000000000000000000000000000'
    select: { order_hk, order_id: order_bk, load_date, source_rank: 1 }
  Order_In_Position:
    type: query
    from: Staged_Position
    where: order_hk != '00000000000000000000000000000000'
    select: { order_hk, order_id: order_bk, load_date, source_rank: 2 }
  Order_In_Roadshow:
    type: query
    from: Staged_Roadshow
    where: order_hk != '00000000000000000000000000000000'
    select: { order_hk, order_id: order_bk, load_date, source_rank: 3 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      order_hk: "'00000000000000000000000000000000'"
      order_id: cast(null, 'varchar(20)')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 4
  Offered: { type: merge, from: [Order_In_Bestellung, Order_In_Position, Order_In_Roadshow, Zero_Key] }
  Stored: { type: source, table: DWH.hub_order }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.order_hk = Offered.order_hk }]
    where: Stored.order_hk is null
    group_by: [Offered.order_hk, Offered.order_id]
    select:
      order_hk: Offered.order_hk
      order_id: Offered.order_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Bestellung', min(source_rank) = 2, 'Position', min(source_rank) = 3, 'Roadshow', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_order }
