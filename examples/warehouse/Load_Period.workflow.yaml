description: Loads the changes after $g_Since and up to $g_Until. The mark moves last, so a failed period is tried again.
steps:
  - run: Stage
  - parallel:
      - run: Load_Products
      - run: Load_Customers
      - run: Load_Stores
  - run: Load_Sales
  - run: Close_Period
  - script: |
      print('Sales up to [$g_Until]: ' || rows_inserted('Load_Sales', 'Load') || ' new, '
        || rows_updated('Load_Sales', 'Load') || ' corrected.');
