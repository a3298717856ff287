# Generated from the vault Business (1:faa29f83a39a). Change that, and generate again.
description: The deliveries that have been loaded whole.
create: true
keys: [load_date]
columns:
  load_date: datetime
  delivery: varchar
