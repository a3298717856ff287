create: true
keys: [sale_id]
columns:
  sale_id: int
  date_key: { type: int, nullable: false }
  product_key: { type: int, nullable: false }
  store_key: { type: int, nullable: false }
  customer_key: { type: int, nullable: false }
  quantity: int
  amount: decimal(12,2)
