description: Copies the period's changes from the files into template tables. A sale that cannot be read is kept as a reject.
steps:
  Product_File: { type: source, file: "[$$Inbox]/products.csv", format: Product }
  Products: { type: container, use: In_Period, inputs: { Rows: Product_File } }
  Stage_Products: { type: target, from: Products, table: DWH.stage.product, mode: recreate }

  Customer_File: { type: source, file: "[$$Inbox]/customers.csv", format: Customer }
  Customers: { type: container, use: In_Period, inputs: { Rows: Customer_File } }
  Stage_Customers: { type: target, from: Customers, table: DWH.stage.customer, mode: recreate }

  Store_File: { type: source, file: "[$$Inbox]/stores.csv", format: Store }
  Stores: { type: container, use: In_Period, inputs: { Rows: Store_File } }
  Stage_Stores: { type: target, from: Stores, table: DWH.stage.store, mode: recreate }

  Sale_Files: { type: source, file: "[$$Inbox]/sales_*.csv", format: Sale, on_error: reject }
  Sales: { type: container, use: In_Period, inputs: { Rows: Sale_Files } }
  Stage_Sales: { type: target, from: Sales, table: DWH.stage.sale, mode: recreate }

  Unreadable:
    type: query
    from: Sale_Files.rejects
    select: { item: "file || ':' || line", reason: error, run: job_run_id() }
  Keep_Rejects: { type: target, from: Unreadable, table: DWH.etl.reject, mode: upsert }
