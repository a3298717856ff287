description: Prices each order. A row that does not fit its format goes to a file, with the reason.
steps:
  Orders:
    type: source
    file: "[$$Inbox]/orders_*.csv"
    format: Order
    on_error: reject
  Products:
    type: source
    file: "[$$Inbox]/products.csv"
    format: Product
  Priced:
    type: query
    from: Orders
    join:
      - left: Products
        on: Products.product_id = Orders.product_id
    select:
      order_id:
      ordered_on:
      product: nvl(Products.name, 'unknown')
      category: init_cap(category)
      quantity:
      amount: round(quantity * price * (1 - nvl(discount, 0) / 100), 2)
  Load: { type: target, from: Priced, table: DWH.sales, mode: replace }
  Rejected: { type: target, from: Orders.rejects, file: "[$$Outbox]/rejected.csv" }
