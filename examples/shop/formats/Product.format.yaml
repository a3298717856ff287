columns:
  product_id: { type: int, nullable: false }
  name: varchar(40)
  category: varchar(20)
  price: decimal(7,2)
