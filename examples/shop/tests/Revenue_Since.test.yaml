description: Orders from before the day do not count.
run: Sum_Revenue
set: { $p_Since: 2026-02-01 }
sources:
  Sales: |
    order_id, ordered_on, category, amount
    1,        2026-01-31, Bikes,    900
    2,        2026-02-01, Bikes,    450.50
    3,        2026-02-07, Bikes,    49.50
expect:
  tables:
    DWH.revenue: [{ category: Bikes, orders: 2, revenue: 500 }]
