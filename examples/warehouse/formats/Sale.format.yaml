columns:
  sale_id: { type: int, nullable: false }
  sold_at: { type: datetime, nullable: false }
  store_id: int
  customer_id: int
  product_id: varchar(8)
  quantity: int
  price: { type: "decimal(9,2)", nullable: false }
  changed_at: { type: datetime, nullable: false }
