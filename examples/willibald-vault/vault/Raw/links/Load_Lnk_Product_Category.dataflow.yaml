# Generated from the vault Raw (1:c29e8fdd418a). Change that, and generate again.
description: Adds the new links between Product, Category.
steps:
  Staged_Produkt: { type: source, table: DWH.stg_produkt }
  Links_In_Produkt:
    type: query
    from: Staged_Produkt
    select: { product_category_hk, product_hk, category_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_product_category }
  New:
    type: query
    from: Links_In_Produkt
    join: [{ left: Stored, on: Stored.product_category_hk = Links_In_Produkt.product_category_hk }]
    where: Stored.product_category_hk is null
    group_by: [Links_In_Produkt.product_category_hk, Links_In_Produkt.product_hk, Links_In_Produkt.category_hk]
    select:
      product_category_hk: Links_In_Produkt.product_category_hk
      product_hk: Links_In_Produkt.product_hk
      category_hk: Links_In_Produkt.category_hk
      load_date: min(Links_In_Produkt.load_date)
      record_source: "'Produkt'"
  Load: { type: target, from: New, table: DWH.lnk_product_category }
