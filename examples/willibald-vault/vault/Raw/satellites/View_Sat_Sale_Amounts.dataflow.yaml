# Generated from the vault Raw (1:d6eaf9cbb274). Change that, and generate again.
description: Makes the views of DWH.sat_sale_amounts.
steps:
  Stored: { type: source, table: DWH.sat_sale_amounts }
  Latest: { type: query, from: Stored, group_by: [sale_hk], select: { sale_hk, load_date: max(load_date) } }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.sale_hk = Stored.sale_hk and Latest.load_date = Stored.load_date }]
  Current_View: { type: target, from: Current, table: DWH.sat_sale_amounts_current, mode: view }
  Ends:
    type: query
    from: Stored
    join: [{ left: Stored, as: Later, on: Later.sale_hk = Stored.sale_hk and Later.load_date > Stored.load_date }]
    group_by: [Stored.sale_hk, Stored.load_date]
    select: { sale_hk: Stored.sale_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.sale_hk = Stored.sale_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.sale_hk, Stored.load_date, load_end_date, record_source, hash_diff, quantity, price, discount]
  History_View: { type: target, from: History, table: DWH.sat_sale_amounts_history, mode: view }
