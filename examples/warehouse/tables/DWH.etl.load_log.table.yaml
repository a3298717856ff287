create: true
columns:
  run: bigint
  job: varchar
  loaded_until: datetime
  staged: bigint
  inserted: bigint
  updated: bigint
  refused: bigint
