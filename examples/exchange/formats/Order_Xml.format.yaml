type: xml
path: orders/order
columns:
  order_id: { type: int, xml: attribute, header: id }
  ordered_on: date
  customer:
    columns:
      name: varchar(40)
      postal_code: varchar(5)
  lines:
    list: true
    within: lines
    header: line
    columns:
      position: { type: int, xml: attribute }
      material: varchar(18)
      price: decimal(9,2)
