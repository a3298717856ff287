# Generated from the vault Raw (1:5ebe6f2a6457). Change that, and generate again.
description: Adds the new keys of Line.
steps:
  Staged_Position: { type: source, table: DWH.stg_position }
  Staged_Lieferung: { type: source, table: DWH.stg_lieferung }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  One_Row: { type: row_generation }
  Line_In_Position:
    type: query
    from: Staged_Position
    where: line_hk != '00000000000000000000000000000000'
    select: { line_hk, order_id: line_bk1, line_id: line_bk2, load_date, source_rank: 1 }
  Line_In_Lieferung:
    type: query
    from: Staged_Lieferung
    where: line_hk != '00000000000000000000000000000000'
    select: { line_hk, order_id: line_bk1, line_id: line_bk2, load_date, source_rank: 2 }
  Line_In_Roadshow:
    type: query
    from: Staged_Roadshow
    where: line_hk != '00000000000000000000000000000000'
    select: { line_hk, order_id: line_bk1, line_id: line_bk2, load_date, source_rank: 3 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      line_hk: "'00000000000000000000000000000000'"
      order_id: cast(null, 'varchar(20)')
      line_id: cast(null, 'int')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 4
  Offered: { type: merge, from: [Line_In_Position, Line_In_Lieferung, Line_In_Roadshow, Zero_Key] }
  Stored: { type: source, table: DWH.hub_line }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.line_hk = Offered.line_hk }]
    where: Stored.line_hk is null
    group_by: [Offered.line_hk, Offered.order_id, Offered.line_id]
    select:
      line_hk: Offered.line_hk
      order_id: Offered.order_id
      line_id: Offered.line_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Position', min(source_rank) = 2, 'Lieferung', min(source_rank) = 3, 'Roadshow', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_line }
