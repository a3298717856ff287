description: A move closes the open version and begins another. A new name only overwrites.
run: Load_Customers
tables:
  DWH.dim_customer: |
    customer_key, customer_id, name,      city,  segment, valid_from, valid_to,   is_current
    1,            1,           Hilltop,   Leeds, trade,   1900-01-01, 9999-12-31, Y
    2,            2,           Riverside, York,  club,    1900-01-01, 9999-12-31, Y
sources:
  Staged: |
    customer_id, name,              city,     segment, changed_at
    1,           Hilltop,           Bradford, trade,   2025-02-14 12:00:00
    2,           Riverside Society, York,     club,    2025-02-14 16:40:00
expect:
  tables:
    DWH.dim_customer: |
      customer_key, customer_id, name,              city,     valid_from,          valid_to,            is_current
      1,            1,           Hilltop,           Leeds,    1900-01-01,          2025-02-14 12:00:00, N
      3,            1,           Hilltop,           Bradford, 2025-02-14 12:00:00, 9999-12-31,          Y
      2,            2,           Riverside Society, York,     1900-01-01,          9999-12-31,          Y
