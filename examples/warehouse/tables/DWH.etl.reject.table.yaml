create: true
keys: [item]
columns:
  item: varchar
  reason: varchar
  run: bigint
