description: Revenue by category, club and punctuality, its totals, and the open orders.
steps:
  Sales: { type: source, table: DWH.mart_sale }
  Revenue:
    type: query
    from: Sales
    group_by: [period, top_category, category, club_id, punctuality]
    select: { period, top_category, category, club_id, punctuality, quantity: sum(quantity), revenue: sum(revenue) }
  Load_Revenue: { type: target, from: Revenue, table: DWH.mart_revenue, mode: recreate }
  Totals:
    type: query
    from: Sales
    group_by: [source, period]
    select: { source, period, gross: "round(sum(gross), 2)", revenue: "round(sum(revenue), 2)" }
  Load_Totals: { type: target, from: Totals, table: DWH.mart_totals, mode: recreate }

  Orders: { type: source, table: DWH.mart_order }
  Keys: { type: source, table: DWH.hub_order }
  Open:
    type: query
    from: Orders
    join: [{ inner: Keys, on: Keys.order_hk = Orders.order_hk }]
    where: open_lines > 0
    select: [period, order_id, requested_on, open_lines]
  Load_Open: { type: target, from: Open, table: DWH.mart_open_orders, mode: recreate }
