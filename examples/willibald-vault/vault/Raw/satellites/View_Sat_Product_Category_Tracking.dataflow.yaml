# Generated from the vault Raw (1:fbe66f12f69a). Change that, and generate again.
description: Makes the views of DWH.sat_product_category_tracking.
steps:
  Stored: { type: source, table: DWH.sat_product_category_tracking }
  Latest:
    type: query
    from: Stored
    group_by: [product_category_hk]
    select: { product_category_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.product_category_hk = Stored.product_category_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_product_category_tracking_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.product_category_hk = Stored.product_category_hk and Later.load_date > Stored.load_date
    group_by: [Stored.product_category_hk, Stored.load_date]
    select:
      product_category_hk: Stored.product_category_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join:
      - inner: Ends
        on: Ends.product_category_hk = Stored.product_category_hk and Ends.load_date = Stored.load_date
    select: [Stored.product_category_hk, Stored.load_date, load_end_date, record_source, product_hk, is_deleted]
  History_View: { type: target, from: History, table: DWH.sat_product_category_tracking_history, mode: view }
