# Generated from the vault Raw (1:8b9ed8b7a783). Change that, and generate again.
description: Adds the new keys of Product.
steps:
  Staged_Produkt: { type: source, table: DWH.stg_produkt }
  Staged_Position: { type: source, table: DWH.stg_position }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  One_Row: { type: row_generation }
  Product_In_Produkt:
    type: query
    from: Staged_Produkt
    where: product_hk != '00000000000000000000000000000000'
    select: { product_hk, product_id: product_bk, load_date, source_rank: 1 }
  Product_In_Position:
    type: query
    from: Staged_Position
    where: product_hk != '00000000000000000000000000000000'
    select: { product_hk, product_id: product_bk, load_date, source_rank: 2 }
  Product_In_Roadshow:
    type: query
    from: Staged_Roadshow
    where: product_hk != '00000000000000000000000000000000'
    select: { product_hk, product_id: product_bk, load_date, source_rank: 3 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      product_hk: "'00000000000000000000000000000000'"
      product_id: cast(null, 'int')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 4
  Offered: { type: merge, from: [Product_In_Produkt, Product_In_Position, Product_In_Roadshow, Zero_Key] }
  Stored: { type: source, table: DWH.hub_product }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.product_hk = Offered.product_hk }]
    where: Stored.product_hk is null
    group_by: [Offered.product_hk, Offered.product_id]
    select:
      product_hk: Offered.product_hk
      product_id: Offered.product_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Produkt', min(source_rank) = 2, 'Position', min(source_rank) = 3, 'Roadshow', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_product }
