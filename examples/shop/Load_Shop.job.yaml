description: Loads the order files, and sums up the revenue from one day on.
variables:
  $g_Since: { type: date, default: "'2026-01-01'" }
steps:
  - run: Load_Sales
  - run: Sum_Revenue
    with: { $p_Since: $g_Since }
  - script: |
      print('The revenue since ' || to_char($g_Since, 'DD Mon YYYY') || ' is in DWH.revenue.');
