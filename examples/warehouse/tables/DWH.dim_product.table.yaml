create: true
keys: [product_key]
columns:
  product_key: int
  product_id: { type: varchar(8), nullable: false }
  name: varchar(60)
  category: varchar(30)
