columns:
  product_id: { type: varchar(8), nullable: false }
  name: varchar(60)
  category: varchar(30)
  changed_at: { type: datetime, nullable: false }
