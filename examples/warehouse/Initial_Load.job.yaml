description: Empties the warehouse, and loads all that had happened by $g_Until.
variables:
  $g_Since: { type: datetime, default: "'1900-01-01'" }
  $g_Until: { type: datetime, default: sysdate() }
steps:
  - script: |
      truncate_table(DWH.etl.time_mark);
      truncate_table(DWH.etl.reject);
      truncate_table(DWH.fact_sale);
      truncate_table(DWH.dim_customer);
      truncate_table(DWH.dim_product);
      truncate_table(DWH.dim_store);
  - run: Load_Calendar
  - run: Load_Period
