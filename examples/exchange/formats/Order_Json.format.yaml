type: json
columns:
  order_id: int
  ordered_on: date
  customer:
    columns:
      name: varchar(40)
      postal_code: varchar(5)
  lines:
    list: true
    columns:
      position: int
      material: varchar(18)
      price: decimal(9,2)
