columns:
  id: int
  customer_id: int
  product: varchar
  card_expiry: varchar
