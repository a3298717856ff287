steps:
  Days: { type: date_generation, start: 2025-01-01, end: 2034-12-31 }
  Calendar:
    type: query
    from: Days
    select:
      date_key: date_key(DI_GENERATED_DATE)
      day: DI_GENERATED_DATE
      month: to_char(DI_GENERATED_DATE, 'YYYY-MM')
      is_weekend: isweekend(DI_GENERATED_DATE)
  Load: { type: target, from: Calendar, table: DWH.dim_date, mode: replace }
