# Generated from the vault Raw (1:12cb0bcc20b4). Change that, and generate again.
description: Adds the new links between Order, Line.
steps:
  Staged_Position: { type: source, table: DWH.stg_position }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  Links_In_Position:
    type: query
    from: Staged_Position
    select: { order_line_hk, order_hk, line_hk, load_date, source_rank: 1 }
  Links_In_Roadshow:
    type: query
    from: Staged_Roadshow
    select: { order_line_hk, order_hk, line_hk, load_date, source_rank: 2 }
  Offered: { type: merge, from: [Links_In_Position, Links_In_Roadshow] }
  Stored: { type: source, table: DWH.lnk_order_line }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.order_line_hk = Offered.order_line_hk }]
    where: Stored.order_line_hk is null
    group_by: [Offered.order_line_hk, Offered.order_hk, Offered.line_hk]
    select:
      order_line_hk: Offered.order_line_hk
      order_hk: Offered.order_hk
      line_hk: Offered.line_hk
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Position', 'Roadshow')
  Load: { type: target, from: New, table: DWH.lnk_order_line }
