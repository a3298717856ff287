# Generated from the vault Raw (1:f21a2ed8a36e). Change that, and generate again.
description: Empties the stage for a delivery without Termintreue.
steps:
  No_Rows: { type: row_generation, count: 0 }
  None:
    type: query
    from: No_Rows
    select:
      Von: cast(null, 'varchar(10)')
      Bis: cast(null, 'varchar(10)')
      Bezeichnung: cast(null, 'varchar(100)')
      Bewertung: cast(null, 'varchar(100)')
      punctuality_hk: "''"
      punctuality_diff: "''"
      load_date: cast('1900-01-01', 'datetime')
      record_source: "''"
  Stage: { type: target, from: None, table: DWH.stg_termintreue, mode: recreate }
