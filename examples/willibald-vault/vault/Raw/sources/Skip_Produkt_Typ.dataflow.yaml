# Generated from the vault Raw (1:6e810ced7b7b). Change that, and generate again.
description: Empties the stage for a delivery without Produkt_Typ.
steps:
  No_Rows: { type: row_generation, count: 0 }
  None:
    type: query
    from: No_Rows
    select:
      Typ: cast(null, 'int')
      Bezeichnung: cast(null, 'varchar(100)')
      product_type_hk: "''"
      product_type_diff: "''"
      load_date: cast('1900-01-01', 'datetime')
      record_source: "''"
  Stage: { type: target, from: None, table: DWH.stg_produkt_typ, mode: recreate }
