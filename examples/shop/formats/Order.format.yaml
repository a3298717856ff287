delimiter: ";"
decimal: ","
date: dd.mm.yyyy
columns:
  order_id: { type: int, nullable: false }
  ordered_on: date
  product_id: int
  quantity: int
  discount: decimal(4,1)
