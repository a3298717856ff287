create: true
keys: [order_id, position]
columns:
  order_id: int
  position: int
  material: varchar(18)
  price: decimal(9,2)
