steps:
  Orders: { type: source, file: data/orders.csv, format: Orders_File }
  Load_Orders: { type: target, from: Orders, table: DWH.orders, mode: replace }
  Order_Lines: { type: source, file: data/order_lines.csv, format: Order_Lines_File }
  Load_Order_Lines: { type: target, from: Order_Lines, table: DWH.order_lines, mode: replace }
  Batches: { type: source, file: data/batches.csv, format: Batches_File }
  Load_Batches: { type: target, from: Batches, table: DWH.batches, mode: replace }
  Regions: { type: source, file: data/regions.csv, format: Regions_File }
  Load_Regions: { type: target, from: Regions, table: DWH.regions, mode: replace }
