description: An IDoc for each batch, for SAP's file port.
steps:
  Batches: { type: source, table: DWH.batches }
  Sorted: { type: sort, from: Batches, order_by: [material, batch] }
  Attributes: { type: nest, from: Sorted, column: E1BPBATCHATT, select: { EXPIRYDATE: expires_on, PROD_DATE: made_on } }
  Master: { type: nest, from: Attributes, column: E1BATMAS, select: [material, batch, plant, E1BPBATCHATT] }
  Idocs: { type: target, from: Master, file: out/batches.xml, format: BATMAS03 }
