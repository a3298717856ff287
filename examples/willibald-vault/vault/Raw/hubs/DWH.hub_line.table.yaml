# Generated from the vault Raw (1:7f5cbf5a337a). Change that, and generate again.
description: A roadshow line has no number, and goes by its product.
create: true
keys: [line_hk]
columns:
  line_hk: varchar(32)
  order_id: varchar(20)
  line_id: int
  load_date: { type: datetime, nullable: false }
  record_source: { type: varchar(64), nullable: false }
