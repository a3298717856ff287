# Generated from the vault Raw (1:7f1e90d139c1). Change that, and generate again.
description: Empties the stage for a delivery without Produkt_Typ.
steps:
  No_Rows: { type: row_generation, count: 0 }
  None:
    type: query
    from: No_Rows
    select:
      Typ: cast(null, 'int')
      Bezeichnung: cast(null, 'varchar(100)')
      product_type_hk: cast(null, 'varchar(32)')
      product_type_diff: cast(null, 'varchar(32)')
      load_date: cast(null, 'datetime')
      record_source: cast(null, 'varchar(64)')
  Stage: { type: target, from: None, table: DWH.stg_produkt_typ, mode: recreate }
