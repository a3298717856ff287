# Generated from the vault Raw (1:53e414f9cbf7). Change that, and generate again.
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
      punctuality_hk: cast(null, 'varchar(32)')
      punctuality_diff: cast(null, 'varchar(32)')
      load_date: cast(null, 'datetime')
      record_source: cast(null, 'varchar(64)')
  Stage: { type: target, from: None, table: DWH.stg_termintreue, mode: recreate }
