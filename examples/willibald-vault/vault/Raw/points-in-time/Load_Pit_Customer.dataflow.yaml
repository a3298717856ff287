# Generated from the vault Raw (1:968b69f8f965). Change that, and generate again.
description: Computes this delivery, and those that DWH.pit_customer lacks.
steps:
  Deliveries: { type: source, table: DWH.raw_delivery }
  Stored: { type: source, table: DWH.pit_customer }
  Done: { type: query, from: Stored, select: { load_date: snapshot_date }, distinct: true }
  Due:
    type: query
    from: Deliveries
    join: [{ left: Done, on: Done.load_date = Deliveries.load_date }]
    where: Done.load_date is null or Done.load_date = $g_Load_Date
    select: { snapshot_date: Deliveries.load_date }
  Keys: { type: source, table: DWH.hub_customer }
  Known:
    type: query
    from: Keys
    join: [{ inner: Due, on: Keys.load_date <= Due.snapshot_date }]
    select: [customer_hk, Due.snapshot_date]
  Stored_Customer_Details: { type: source, table: DWH.sat_customer_details }
  Versions_Of_Customer_Details:
    type: query
    from: Stored_Customer_Details
    join: [{ inner: Due, on: Stored_Customer_Details.load_date <= Due.snapshot_date }]
    group_by: [customer_hk, Due.snapshot_date]
    select: { customer_hk, snapshot_date: Due.snapshot_date, load_date: max(load_date) }
  Described_By_Customer_Details:
    type: query
    from: Versions_Of_Customer_Details
    select: [customer_hk, snapshot_date]
  Stored_Customer_Tracking: { type: source, table: DWH.sat_customer_tracking }
  Versions_Of_Customer_Tracking:
    type: query
    from: Stored_Customer_Tracking
    join: [{ inner: Due, on: Stored_Customer_Tracking.load_date <= Due.snapshot_date }]
    group_by: [customer_hk, Due.snapshot_date]
    select: { customer_hk, snapshot_date: Due.snapshot_date, load_date: max(load_date) }
  Described_By_Customer_Tracking:
    type: query
    from: Versions_Of_Customer_Tracking
    select: [customer_hk, snapshot_date]
  Offered: { type: merge, from: [Known, Described_By_Customer_Details, Described_By_Customer_Tracking] }
  Points: { type: query, from: Offered, distinct: true }
  Dated:
    type: query
    from: Points
    join:
      - left: Versions_Of_Customer_Details
        on: Versions_Of_Customer_Details.customer_hk = Points.customer_hk and Versions_Of_Customer_Details.snapshot_date = Points.snapshot_date
      - left: Versions_Of_Customer_Tracking
        on: Versions_Of_Customer_Tracking.customer_hk = Points.customer_hk and Versions_Of_Customer_Tracking.snapshot_date = Points.snapshot_date
    add:
      customer_details_date: Versions_Of_Customer_Details.load_date
      customer_tracking_date: Versions_Of_Customer_Tracking.load_date
  Load: { type: target, from: Dated, table: DWH.pit_customer, mode: upsert }
