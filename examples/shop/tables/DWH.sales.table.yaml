create: true
keys: [order_id]
columns:
  order_id: int
  ordered_on: date
  product: varchar(40)
  category: varchar(20)
  quantity: int
  amount: decimal(11,2)
