description: Keeps the rows that changed in the period, whatever other columns they have.
inputs:
  Rows: { columns: { changed_at: datetime } }
outputs: { Changed: Changed }
steps:
  Changed: { type: query, from: Rows, where: changed_at > $g_Since and changed_at <= $g_Until }
