# Generated from the vault Business (1:a071777c5601). Change that, and generate again.
description: Adds the new keys of Order.
steps:
  Staged_Club_Orders: { type: source, table: DWH.stg_club_orders }
  Order_In_Club_Orders:
    type: query
    from: Staged_Club_Orders
    where: order_hk != '00000000000000000000000000000000'
    select: { order_hk, order_id: order_bk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.hub_order }
  New:
    type: query
    from: Order_In_Club_Orders
    join: [{ left: Stored, on: Stored.order_hk = Order_In_Club_Orders.order_hk }]
    where: Stored.order_hk is null
    group_by: [Order_In_Club_Orders.order_hk, Order_In_Club_Orders.order_id]
    select:
      order_hk: Order_In_Club_Orders.order_hk
      order_id: Order_In_Club_Orders.order_id
      load_date: min(Order_In_Club_Orders.load_date)
      record_source: "'Club_Orders'"
  Load: { type: target, from: New, table: DWH.hub_order }
