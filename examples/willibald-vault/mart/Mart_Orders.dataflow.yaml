description: The webshop's orders and lines that each period had. An order is open until all its lines are delivered.
steps:
  Lines_History: { type: source, table: DWH.sat_line_tracking_history }
  Lines: { type: container, use: By_Period, inputs: { Versions: Lines_History } }
  Amounts_History: { type: source, table: DWH.sat_line_amounts_history }
  Amounts: { type: container, use: By_Period, inputs: { Versions: Amounts_History } }
  Order_Lines: { type: source, table: DWH.lnk_order_line }
  Products_Links: { type: source, table: DWH.lnk_line_product }
  Products_Held_History: { type: source, table: DWH.sat_line_product_tracking_history }
  Products_Held: { type: container, use: By_Period, inputs: { Versions: Products_Held_History } }
  Products:
    type: query
    from: Products_Held
    join: [{ inner: Products_Links, on: Products_Links.line_product_hk = Products_Held.line_product_hk }]
    where: is_deleted = 0
    select: [period, Products_Links.line_hk, Products_Links.product_hk]
  Deliveries_Links: { type: source, table: DWH.lnk_delivery }
  Deliveries_Held_History: { type: source, table: DWH.sat_delivery_tracking_history }
  Deliveries_Held: { type: container, use: By_Period, inputs: { Versions: Deliveries_Held_History } }
  Deliveries:
    type: query
    from: Deliveries_Held
    join: [{ inner: Deliveries_Links, on: Deliveries_Links.delivery_hk = Deliveries_Held.delivery_hk }]
    where: is_deleted = 0
    select: [period, Deliveries_Links.line_hk, Deliveries_Links.delivered_on]
  Last_Deliveries:
    type: query
    from: Deliveries
    group_by: [period, line_hk]
    select: { period, line_hk, delivered_on: max(delivered_on) }
  Order_Items:
    type: query
    from: Lines
    join:
      - { inner: Order_Lines, on: Order_Lines.line_hk = Lines.line_hk }
      - { left: Amounts, on: Amounts.line_hk = Lines.line_hk and Amounts.period = Lines.period }
      - { left: Products, on: Products.line_hk = Lines.line_hk and Products.period = Lines.period }
      - { left: Last_Deliveries, on: Last_Deliveries.line_hk = Lines.line_hk and Last_Deliveries.period = Lines.period }
    where: is_deleted = 0
    select: [Lines.period, order_hk, Lines.line_hk, product_hk, quantity, price, delivered_on]
  Load_Lines: { type: target, from: Order_Items, table: DWH.mart_order_line, mode: recreate }
  Progress:
    type: query
    from: Order_Items
    group_by: [period, order_hk]
    select: { period, order_hk, open_lines: count(*) - count(delivered_on), delivered_on: max(delivered_on) }

  Points: { type: source, table: DWH.pit_order }
  Periods: { type: source, table: DWH.raw_delivery }
  Tracking: { type: source, table: DWH.sat_order_tracking }
  Details: { type: source, table: DWH.sat_order_details }
  Orders:
    type: query
    from: Points
    join:
      - { inner: Periods, on: Periods.load_date = snapshot_date }
      - { inner: Tracking, on: Tracking.order_hk = Points.order_hk and Tracking.load_date = order_tracking_date }
      - { left: Details, on: Details.order_hk = Points.order_hk and Details.load_date = order_details_date }
    where: is_deleted = 0
    select: { period: "cast(delivery, 'int')", order_hk: Points.order_hk, requested_on, discount }
  Buyers_Links: { type: source, table: DWH.lnk_order_customer }
  Buyers_Held_History: { type: source, table: DWH.sat_order_customer_tracking_history }
  Buyers_Held: { type: container, use: By_Period, inputs: { Versions: Buyers_Held_History } }
  Buyers:
    type: query
    from: Buyers_Held
    join: [{ inner: Buyers_Links, on: Buyers_Links.order_customer_hk = Buyers_Held.order_customer_hk }]
    where: is_deleted = 0
    select: [period, Buyers_Links.order_hk, Buyers_Links.customer_hk]
  Clubs_Links: { type: source, table: DWH.lnk_order_club }
  Clubs_Held_History: { type: source, table: DWH.sat_order_club_tracking_history }
  Clubs_Held: { type: container, use: By_Period, inputs: { Versions: Clubs_Held_History } }
  Clubs:
    type: query
    from: Clubs_Held
    join: [{ inner: Clubs_Links, on: Clubs_Links.order_club_hk = Clubs_Held.order_club_hk }]
    where: is_deleted = 0
    select: [period, Clubs_Links.order_hk, Clubs_Links.club_hk]
  Described:
    type: query
    from: Orders
    join:
      - { left: Progress, on: Progress.order_hk = Orders.order_hk and Progress.period = Orders.period }
      - { left: Buyers, on: Buyers.order_hk = Orders.order_hk and Buyers.period = Orders.period }
      - { left: Clubs, on: Clubs.order_hk = Orders.order_hk and Clubs.period = Orders.period }
    add:
      customer_hk:
      club_hk:
      open_lines: nvl(open_lines, 0)
      days_late: ifthenelse(open_lines = 0, delivered_on - requested_on, null)
  Load_Orders: { type: target, from: Described, table: DWH.mart_order, mode: recreate }
