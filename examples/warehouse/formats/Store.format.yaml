columns:
  store_id: { type: int, nullable: false }
  name: varchar(60)
  region: { type: varchar(20), nullable: false }
  changed_at: { type: datetime, nullable: false }
