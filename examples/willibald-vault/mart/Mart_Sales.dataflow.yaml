description: A row for each period and line that counted then. Nothing is rounded yet.
steps:
  Orders: { type: source, table: DWH.mart_order }
  Lines: { type: source, table: DWH.mart_order_line }
  Webshop:
    type: query
    from: Lines
    join: [{ inner: Orders, on: Orders.order_hk = Lines.order_hk and Orders.period = Lines.period }]
    select:
      source: "'webshop'"
      period: Lines.period
      line_hk:
      product_hk:
      club_hk:
      customer_hk:
      quantity:
      gross: quantity * price
      revenue: quantity * price * (100 - nvl(discount, 0)) / 100
      days_late:
      band_code: ifthenelse(open_lines > 0, 'yyy', null)

  Sales: { type: source, table: DWH.lnk_sale }
  Amounts_History: { type: source, table: DWH.sat_sale_amounts_history }
  Amounts: { type: container, use: By_Period, inputs: { Versions: Amounts_History } }
  Same_Cards_Links: { type: source, table: DWH.lnk_same_card }
  Same_Cards_Held_History: { type: source, table: DWH.sat_same_card_tracking_history }
  Same_Cards_Held: { type: container, use: By_Period, inputs: { Versions: Same_Cards_Held_History } }
  Same_Cards:
    type: query
    from: Same_Cards_Held
    join: [{ inner: Same_Cards_Links, on: Same_Cards_Links.same_card_hk = Same_Cards_Held.same_card_hk }]
    where: is_deleted = 0
    select: [period, Same_Cards_Links.card_hk, Same_Cards_Links.held_card_hk]
  Holders: { type: source, table: DWH.lnk_customer_card }
  Periods: { type: source, table: DWH.raw_delivery }
  Customers: { type: source, table: DWH.hub_customer }
  Cards: { type: source, table: DWH.hub_card }
  Card_Holders:
    type: query
    from: Same_Cards
    join:
      - { inner: Periods, on: "cast(delivery, 'int') = period" }
      - { inner: Cards, on: Cards.card_hk = held_card_hk and card_number is not null }
      - { inner: Holders, on: Holders.card_hk = held_card_hk and Holders.load_date <= Periods.load_date }
    select: [period, Same_Cards.card_hk, customer_hk]
  Roadshow:
    type: query
    from: Amounts
    join:
      - { inner: Sales, on: Sales.sale_hk = Amounts.sale_hk }
      - { inner: Customers, on: Customers.customer_hk = Sales.customer_hk }
      - { left: Card_Holders, on: Card_Holders.card_hk = Sales.card_hk and Card_Holders.period = Amounts.period }
    select:
      source: "'roadshow'"
      period: Amounts.period
      line_hk:
      product_hk:
      club_hk:
      customer_hk: ifthenelse(customer_id is null, Card_Holders.customer_hk, Sales.customer_hk)
      quantity:
      gross: quantity * price
      revenue: quantity * price * (100 - nvl(discount, 0)) / 100 * 0.98 # 2% of it go to the club
      days_late: "null"
      band_code: "'zzz'"

  All: { type: merge, from: [Webshop, Roadshow] }
  Versions_History: { type: source, table: DWH.ref_punctuality_history }
  Versions: { type: container, use: By_Period, inputs: { Versions: Versions_History } }
  Bands:
    type: query
    from: Versions
    where: is_deleted = 0
    add:
      lowest: ifthenelse(is_valid_int(days_from), cast(days_from, 'int'), null)
      beyond: ifthenelse(is_valid_int(days_to), cast(days_to, 'int'), null)
  Banded:
    type: lookup # so that bands that overlap are an error, and count no sale twice
    from: All
    reference: Bands
    on: Bands.period = All.period and (days_from = band_code or (days_late >= lowest and days_late < beyond))
    add: { punctuality: band }
  Line_Keys: { type: source, table: DWH.hub_line }
  Product_Keys: { type: source, table: DWH.hub_product }
  Clubs: { type: source, table: DWH.hub_club }
  Products: { type: source, table: DWH.mart_product }
  Named:
    type: query
    from: Banded
    join:
      - { inner: Line_Keys, on: Line_Keys.line_hk = Banded.line_hk }
      - { left: Product_Keys, on: Product_Keys.product_hk = Banded.product_hk }
      - { left: Products, on: Products.product_hk = Banded.product_hk and Products.period = Banded.period }
      - { left: Clubs, on: Clubs.club_hk = Banded.club_hk }
      - { left: Customers, on: Customers.customer_hk = Banded.customer_hk }
    select: [source, Banded.period, order_id, line_id, product_id, category, top_category, club_id, customer_id, days_late, punctuality, quantity, gross, revenue]
  Load: { type: target, from: Named, table: DWH.mart_sale, mode: recreate }
