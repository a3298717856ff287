description: Each order with its customer and its lines.
steps:
  Orders: { type: source, table: DWH.orders }
  Lines: { type: source, table: DWH.order_lines }
  Sorted: { type: sort, from: Orders, order_by: [order_id] }
  Addressed: { type: nest, from: Sorted, column: customer, select: [name, postal_code] }
  Whole:
    type: nest
    from: Addressed
    column: lines
    children: Lines
    on: Lines.order_id = Addressed.order_id
    select: [position, material, price]
    order_by: [position]
  Xml: { type: target, from: Whole, file: out/orders.xml, format: Order_Xml }
  Json: { type: target, from: Whole, file: out/orders.json, format: Order_Json }
