# Generated from the vault Raw (1:63b9f674e574). Change that, and generate again.
description: Makes the views of DWH.sat_customer_residences.
steps:
  Stored: { type: source, table: DWH.sat_customer_residences }
  Latest:
    type: query
    from: Stored
    group_by: [customer_residences_hk]
    select: { customer_residences_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join:
      - inner: Latest
        on: Latest.customer_residences_hk = Stored.customer_residences_hk and Latest.load_date = Stored.load_date
    where: is_deleted = 0
  Current_View: { type: target, from: Current, table: DWH.sat_customer_residences_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.customer_residences_hk = Stored.customer_residences_hk and Later.load_date > Stored.load_date
    group_by: [Stored.customer_residences_hk, Stored.load_date]
    select:
      customer_residences_hk: Stored.customer_residences_hk
      load_date: Stored.load_date
      load_end_date: min(Later.load_date)
  History:
    type: query
    from: Stored
    join:
      - inner: Ends
        on: Ends.customer_residences_hk = Stored.customer_residences_hk and Ends.load_date = Stored.load_date
    select: [Stored.customer_residences_hk, Stored.load_date, load_end_date, record_source, customer_hk, moved_in, hash_diff, is_deleted, moved_out, street, house_number, addition, postcode, city, region]
  History_View: { type: target, from: History, table: DWH.sat_customer_residences_history, mode: view }
