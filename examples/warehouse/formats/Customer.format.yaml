columns:
  customer_id: { type: int, nullable: false }
  name: varchar(60)
  city: varchar(40)
  segment: varchar(20)
  changed_at: { type: datetime, nullable: false }
