# Generated from the vault Raw (1:f5388b6c79a9). Change that, and generate again.
description: Makes the views of DWH.sat_carrier_details.
steps:
  Stored: { type: source, table: DWH.sat_carrier_details }
  Latest:
    type: query
    from: Stored
    group_by: [carrier_hk]
    select: { carrier_hk, load_date: max(load_date) }
  Current:
    type: query
    from: Stored
    join: [{ inner: Latest, on: Latest.carrier_hk = Stored.carrier_hk and Latest.load_date = Stored.load_date }]
  Current_View: { type: target, from: Current, table: DWH.sat_carrier_details_current, mode: view }
  Ends:
    type: query
    from: Stored
    join:
      - left: Stored
        as: Later
        on: Later.carrier_hk = Stored.carrier_hk and Later.load_date > Stored.load_date
    group_by: [Stored.carrier_hk, Stored.load_date]
    select: { carrier_hk: Stored.carrier_hk, load_date: Stored.load_date, load_end_date: min(Later.load_date) }
  History:
    type: query
    from: Stored
    join: [{ inner: Ends, on: Ends.carrier_hk = Stored.carrier_hk and Ends.load_date = Stored.load_date }]
    select: [Stored.carrier_hk, Stored.load_date, load_end_date, record_source, hash_diff, name, phone, fax, email, street, house_number, postcode, city, region]
  History_View: { type: target, from: History, table: DWH.sat_carrier_details_history, mode: view }
