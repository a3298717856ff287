# Generated from the vault Raw (1:ece0670633db). Change that, and generate again.
description: Notes that the delivery has been loaded whole.
steps:
  One_Row: { type: row_generation }
  This: { type: query, from: One_Row, select: { load_date: $g_Load_Date, delivery: $g_Period } }
  Known: { type: source, table: DWH.raw_delivery }
  New:
    type: query
    from: This
    join: [{ left: Known, on: Known.load_date = This.load_date }]
    where: Known.load_date is null
  Load: { type: target, from: New, table: DWH.raw_delivery }
