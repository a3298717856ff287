# Generated from the vault Business (1:9acdf6aa83cb). Change that, and generate again.
description: Keeps what the business rules have found at each delivery.
variables:
  $g_Period: { type: int, default: 1 }
  $g_Load_Date: { type: datetime, default: "cast('2022-03-07', 'date') + 7 * $g_Period" }
  $g_Last_Date: datetime
steps:
  - description: Sees that deliveries come in order.
    script: |
      if ($g_Load_Date is null) raise_exception('The load date is NULL. Set the variables that it is made of.');
      $g_Last_Date = lookup_ext([DWH.business_batch, 'NO_CACHE', 'MAX'], [load_date], [null], [load_date, '>', cast('0001-01-01', 'datetime')]);
      if ($g_Last_Date > $g_Load_Date)
        raise_exception('This delivery is of [$g_Load_Date], and Business has a later one, of [$g_Last_Date]. An older one would falsify its history.');
      if ($g_Last_Date < $g_Load_Date and lookup_ext([DWH.business_delivery, 'NO_CACHE', 'MAX'], [load_date], [null], [load_date, '=', $g_Last_Date]) is null)
        raise_exception('The delivery of [$g_Last_Date] has not been loaded whole. Load it again first, or give it up by deleting its rows from DWH.business_batch.');
  - parallel:
      - run: Stage_Club_Orders
      - run: Stage_Same_Cards
  - run: Register_Business
    with:
      $p_Source: "'Club_Orders'"
      $p_Rows: audit_label('Stage_Club_Orders', '$Rows')
      $p_Checksum: audit_label('Stage_Club_Orders', '$Checksum')
  - run: Register_Business
    with:
      $p_Source: "'Same_Cards'"
      $p_Rows: audit_label('Stage_Same_Cards', '$Rows')
      $p_Checksum: audit_label('Stage_Same_Cards', '$Checksum')
  - run: Check_Club_Orders
  - run: Check_Same_Cards
  - description: Tells of the rows with a problem.
    script: |
      if (rows_inserted('Check_Club_Orders') > 0) print('Reported in DWH.business_error from Club_Orders: ' || rows_inserted('Check_Club_Orders'));
      if (rows_inserted('Check_Same_Cards') > 0) print('Reported in DWH.business_error from Same_Cards: ' || rows_inserted('Check_Same_Cards'));
  - parallel:
      - run: Load_Hub_Card_From_Business
      - run: Load_Hub_Club_From_Business
      - run: Load_Hub_Order_From_Business
      - run: Load_Lnk_Order_Club
      - run: Load_Lnk_Same_Card
      - steps:
          - run: Load_Sat_Order_Club_Tracking
          - run: View_Sat_Order_Club_Tracking
      - steps:
          - run: Load_Sat_Same_Card_Tracking
          - run: View_Sat_Same_Card_Tracking
  - run: Finish_Business
