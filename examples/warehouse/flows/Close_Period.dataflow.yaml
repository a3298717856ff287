description: Moves the time mark, and notes the period's figures in the same transaction.
steps:
  Row: { type: row_generation }
  Mark: { type: query, from: Row, select: { area: "'sales'", loaded_until: $g_Until } }
  Save_Mark: { type: target, from: Mark, table: DWH.etl.time_mark, mode: upsert }
  Figures:
    type: query
    from: Row
    select:
      run: job_run_id()
      job: job_name()
      loaded_until: $g_Until
      staged: link_rows('Stage', 'Sales')
      inserted: rows_inserted('Load_Sales', 'Load')
      updated: rows_updated('Load_Sales', 'Load')
      refused: link_rows('Load_Sales', 'Refused')
  Save_Figures: { type: target, from: Figures, table: DWH.etl.load_log }
