# Generated from the vault Raw (1:017645be85f4). Change that, and generate again.
description: Adds the new links between Order, Line, Product, Club, Customer, Card.
steps:
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  Links_In_Roadshow:
    type: query
    from: Staged_Roadshow
    select:
      sale_hk:
      order_hk:
      line_hk:
      product_hk:
      club_hk:
      customer_hk:
      card_hk:
      sold_on: Kaufdatum
      load_date:
      source_rank: 1
  Stored: { type: source, table: DWH.lnk_sale }
  New:
    type: query
    from: Links_In_Roadshow
    join: [{ left: Stored, on: Stored.sale_hk = Links_In_Roadshow.sale_hk }]
    where: Stored.sale_hk is null
    group_by: [Links_In_Roadshow.sale_hk, Links_In_Roadshow.order_hk, Links_In_Roadshow.line_hk, Links_In_Roadshow.product_hk, Links_In_Roadshow.club_hk, Links_In_Roadshow.customer_hk, Links_In_Roadshow.card_hk, Links_In_Roadshow.sold_on]
    select:
      sale_hk: Links_In_Roadshow.sale_hk
      order_hk: Links_In_Roadshow.order_hk
      line_hk: Links_In_Roadshow.line_hk
      product_hk: Links_In_Roadshow.product_hk
      club_hk: Links_In_Roadshow.club_hk
      customer_hk: Links_In_Roadshow.customer_hk
      card_hk: Links_In_Roadshow.card_hk
      sold_on: Links_In_Roadshow.sold_on
      load_date: min(Links_In_Roadshow.load_date)
      record_source: "'Roadshow'"
  Load: { type: target, from: New, table: DWH.lnk_sale }
