description: Loads one period into the raw vault, applies the business rules, and builds the mart.
variables:
  $g_Period: { type: int, default: 1 }
steps:
  - run: Load_Raw
    with: { $g_Period: $g_Period }
  - parallel:
      - run: Rule_Club_Orders
      - run: Rule_Same_Cards
  - run: Load_Business
    with: { $g_Period: $g_Period }
  - parallel:
      - run: Mart_Categories
      - run: Mart_Orders
  - run: Mart_Sales
  - run: Mart_Reports
