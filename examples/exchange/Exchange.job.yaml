description: Sends the orders out as XML and JSON, reads both back, and writes the batches as IDocs.
steps:
  - run: Load_Tables
  - run: Send_Orders
  - run: Check_Orders
  - run: Send_Batches
