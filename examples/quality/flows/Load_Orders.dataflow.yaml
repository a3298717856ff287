description: Loads all orders, and lists those whose card cannot be charged.
steps:
  Delivered: { type: source, file: '[$$Data]/orders_[$g_Delivery].csv', format: Order }
  Cleansed:
    type: data_cleanse
    from: Delivered
    fields:
      product: { value: product, as: custom, cleansing: Products }
  Checked:
    type: validation
    from: Cleansed
    rules:
      Expiry: { rule: Card_Expiry, with: { $Expiry: card_expiry }, on_fail: both }
  Load: { type: target, from: Checked.pass, table: DWH.orders, mode: recreate }
  Load_Doubts: { type: target, from: Checked.fail, table: DWH.doubtful_orders, mode: recreate }
