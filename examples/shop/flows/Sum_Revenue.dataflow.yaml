description: DWH.revenue is a template table. It has no file, and gets the columns of its input.
parameters:
  $p_Since: date
steps:
  Sales: { type: source, table: DWH.sales }
  Summed:
    type: query
    from: Sales
    where: ordered_on >= $p_Since
    group_by: [category]
    select:
      category:
      orders: count(*)
      revenue: sum(amount)
    order_by: [revenue desc]
  Load: { type: target, from: Summed, table: DWH.revenue, mode: recreate }
