# Generated from the vault Raw (1:f88e68bce1fe). Change that, and generate again.
description: Makes the views of DWH.sat_address_details.
steps:
  Stored: { type: source, table: DWH.sat_address_details }
  Latest:
    type: query
    from: Stored
    group_by: [address_hk]
    select: { address_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.address_hk = Stored.address_hk and Latest.load_date = Stored.load_date }]
  Current_View: { type: target, from: Current, table: DWH.sat_address_details_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.address_hk = Stored.address_hk and Later.load_date > Stored.load_date
    group_by: [Stored.address_hk, Stored.load_date]
    select: { address_hk: Stored.address_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.address_hk = Stored.address_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.address_hk, Stored.load_date, load_end_date, record_source, hash_diff, street, house_number, addition, postcode, city, region]
  History_View: { type: target, from: History, table: DWH.sat_address_details_history, mode: view }
