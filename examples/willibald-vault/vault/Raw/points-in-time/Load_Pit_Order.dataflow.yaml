# Generated from the vault Raw (1:4c2ad6c953fc). Change that, and generate again.
description: Computes this delivery, and those that DWH.pit_order lacks.
steps:
  Deliveries: { type: source, table: DWH.raw_delivery }
  Stored: { type: source, table: DWH.pit_order }
  Done: { type: query, from: Stored, select: { load_date: snapshot_date }, distinct: true }
  Due:
    type: query
    from: Deliveries
    join: [{ left: Done, on: Done.load_date = Deliveries.load_date }]
    where: Done.load_date is null or Done.load_date = $g_Load_Date
    select: { snapshot_date: Deliveries.load_date }
  Keys: { type: source, table: DWH.hub_order }
  Known:
    type: query
    from: Keys
    join: [{ inner: Due, on: Keys.load_date <= Due.snapshot_date }]
    select: [order_hk, Due.snapshot_date]
  Stored_Order_Details: { type: source, table: DWH.sat_order_details }
  Versions_Of_Order_Details:
    type: query
    from: Stored_Order_Details
    join: [{ inner: Due, on: Stored_Order_Details.load_date <= Due.snapshot_date }]
    group_by: [order_hk, Due.snapshot_date]
    select: { order_hk, snapshot_date: Due.snapshot_date, load_date: max(load_date) }
  Described_By_Order_Details:
    type: query
    from: Versions_Of_Order_Details
    select: [order_hk, snapshot_date]
  Stored_Order_Tracking: { type: source, table: DWH.sat_order_tracking }
  Versions_Of_Order_Tracking:
    type: query
    from: Stored_Order_Tracking
    join: [{ inner: Due, on: Stored_Order_Tracking.load_date <= Due.snapshot_date }]
    group_by: [order_hk, Due.snapshot_date]
    select: { order_hk, snapshot_date: Due.snapshot_date, load_date: max(load_date) }
  Described_By_Order_Tracking:
    type: query
    from: Versions_Of_Order_Tracking
    select: [order_hk, snapshot_date]
  Offered: { type: merge, from: [Known, Described_By_Order_Details, Described_By_Order_Tracking] }
  Points: { type: query, from: Offered, distinct: true }
  Dated:
    type: query
    from: Points
    join:
      - left: Versions_Of_Order_Details
        on: Versions_Of_Order_Details.order_hk = Points.order_hk and Versions_Of_Order_Details.snapshot_date = Points.snapshot_date
      - left: Versions_Of_Order_Tracking
        on: Versions_Of_Order_Tracking.order_hk = Points.order_hk and Versions_Of_Order_Tracking.snapshot_date = Points.snapshot_date
    add:
      order_details_date: Versions_Of_Order_Details.load_date
      order_tracking_date: Versions_Of_Order_Tracking.load_date
  Load: { type: target, from: Dated, table: DWH.pit_order, mode: upsert }
