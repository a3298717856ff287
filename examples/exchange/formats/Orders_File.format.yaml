columns:
  order_id: int
  ordered_on: date
  name: varchar(40)
  postal_code: varchar(5)
