description: The nightly job takes what has changed between the mark and now, and moves the mark.
run: Delta_Load
now: 2025-03-05
tables:
  DWH.etl.time_mark: [{ area: sales, loaded_until: 2025-03-03 }]
expect:
  links:
    Stage.Customers: [{ customer_id: 2, name: Riverside Allotment Society }]
  tables:
    DWH.etl.time_mark: [{ loaded_until: 2025-03-05 }]
