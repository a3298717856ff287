# Generated from the vault Raw (1:0a3004db658a). Change that, and generate again.
description: Makes the views of DWH.sat_product_details.
steps:
  Stored: { type: source, table: DWH.sat_product_details }
  Latest:
    type: query
    from: Stored
    group_by: [product_hk]
    select: { product_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.product_hk = Stored.product_hk and Latest.load_date = Stored.load_date }]
  Current_View: { type: target, from: Current, table: DWH.sat_product_details_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.product_hk = Stored.product_hk and Later.load_date > Stored.load_date
    group_by: [Stored.product_hk, Stored.load_date]
    select: { product_hk: Stored.product_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.product_hk = Stored.product_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.product_hk, Stored.load_date, load_end_date, record_source, hash_diff, name, contents, product_type, price, site, spacing]
  History_View: { type: target, from: History, table: DWH.sat_product_details_history, mode: view }
