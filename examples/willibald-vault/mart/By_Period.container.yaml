description: Gives each version of a history view once for each period in which it held.
inputs:
  Versions: { columns: { load_date: datetime, load_end_date: datetime } }
outputs: { Rows: Held }
steps:
  Deliveries: { type: source, table: DWH.raw_delivery }
  Held:
    type: query
    from: Versions
    join:
      - inner: Deliveries
        on: Versions.load_date <= Deliveries.load_date and (load_end_date is null or Deliveries.load_date < load_end_date)
    add: { period: "cast(delivery, 'int')" }
