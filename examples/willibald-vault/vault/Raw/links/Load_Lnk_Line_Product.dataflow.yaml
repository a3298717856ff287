# Generated from the vault Raw (1:f7e1d46dcc60). Change that, and generate again.
description: Adds the new links between Line, Product, Address.
steps:
  Staged_Position: { type: source, table: DWH.stg_position }
  Links_In_Position:
    type: query
    from: Staged_Position
    select: { line_product_hk, line_hk, product_hk, address_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_line_product }
  New:
    type: query
    from: Links_In_Position
    join: [{ left: Stored, on: Stored.line_product_hk = Links_In_Position.line_product_hk }]
    where: Stored.line_product_hk is null
    group_by: [Links_In_Position.line_product_hk, Links_In_Position.line_hk, Links_In_Position.product_hk, Links_In_Position.address_hk]
    select:
      line_product_hk: Links_In_Position.line_product_hk
      line_hk: Links_In_Position.line_hk
      product_hk: Links_In_Position.product_hk
      address_hk: Links_In_Position.address_hk
      load_date: min(Links_In_Position.load_date)
      record_source: "'Position'"
  Load: { type: target, from: New, table: DWH.lnk_line_product }
