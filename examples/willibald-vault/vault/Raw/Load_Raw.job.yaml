# Generated from the vault Raw (1:ddd92610aed1). Change that, and generate again.
description: Keeps all that the webshop and the roadshow deliver.
variables:
  $g_Period: { type: int, default: 1 }
  $g_Load_Date: { type: datetime, default: "cast('2022-03-07', 'date') + 7 * $g_Period" }
  $g_Last_Date: datetime
  $g_Has_Produkt_Typ:
    type: boolean
    default: ifthenelse($g_Period = 1 or file_exists('[$$Data]/willibald/reference/p[$g_Period]/ref_produkt_typ.csv'), true, false)
  $g_Has_Termintreue:
    type: boolean
    default: ifthenelse($g_Period = 1 or file_exists('[$$Data]/willibald/reference/p[$g_Period]/href_termintreue.csv'), true, false)
steps:
  - description: Sees that deliveries come in order.
    script: |
      if ($g_Load_Date is null) raise_exception('The load date is NULL. Set the variables that it is made of.');
      $g_Last_Date = lookup_ext([DWH.raw_batch, 'NO_CACHE', 'MAX'], [load_date], [null], [load_date, '>', cast('0001-01-01', 'datetime')]);
      if ($g_Last_Date > $g_Load_Date)
        raise_exception('This delivery is of [$g_Load_Date], and Raw has a later one, of [$g_Last_Date]. An older one would falsify its history.');
      if ($g_Last_Date < $g_Load_Date and lookup_ext([DWH.raw_delivery, 'NO_CACHE', 'MAX'], [load_date], [null], [load_date, '=', $g_Last_Date]) is null)
        raise_exception('The delivery of [$g_Last_Date] has not been loaded whole. Load it again first, or give it up by deleting its rows from DWH.raw_batch.');
  - parallel:
      - run: Stage_Kunde
      - run: Stage_Wohnort
      - run: Stage_Lieferadresse
      - run: Stage_Vereinspartner
      - run: Stage_Produktkategorie
      - run: Stage_Produkt
      - run: Stage_Lieferdienst
      - run: Stage_Bestellung
      - run: Stage_Position
      - run: Stage_Lieferung
      - run: Stage_Roadshow
      - if: $g_Has_Produkt_Typ
        then:
          - run: Stage_Produkt_Typ
        else:
          - run: Skip_Produkt_Typ
      - if: $g_Has_Termintreue
        then:
          - run: Stage_Termintreue
        else:
          - run: Skip_Termintreue
  - run: Register_Raw
    with:
      $p_Source: "'Kunde'"
      $p_Rows: audit_label('Stage_Kunde', '$Rows')
      $p_Checksum: audit_label('Stage_Kunde', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Wohnort'"
      $p_Rows: audit_label('Stage_Wohnort', '$Rows')
      $p_Checksum: audit_label('Stage_Wohnort', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Lieferadresse'"
      $p_Rows: audit_label('Stage_Lieferadresse', '$Rows')
      $p_Checksum: audit_label('Stage_Lieferadresse', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Vereinspartner'"
      $p_Rows: audit_label('Stage_Vereinspartner', '$Rows')
      $p_Checksum: audit_label('Stage_Vereinspartner', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Produktkategorie'"
      $p_Rows: audit_label('Stage_Produktkategorie', '$Rows')
      $p_Checksum: audit_label('Stage_Produktkategorie', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Produkt'"
      $p_Rows: audit_label('Stage_Produkt', '$Rows')
      $p_Checksum: audit_label('Stage_Produkt', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Lieferdienst'"
      $p_Rows: audit_label('Stage_Lieferdienst', '$Rows')
      $p_Checksum: audit_label('Stage_Lieferdienst', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Bestellung'"
      $p_Rows: audit_label('Stage_Bestellung', '$Rows')
      $p_Checksum: audit_label('Stage_Bestellung', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Position'"
      $p_Rows: audit_label('Stage_Position', '$Rows')
      $p_Checksum: audit_label('Stage_Position', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Lieferung'"
      $p_Rows: audit_label('Stage_Lieferung', '$Rows')
      $p_Checksum: audit_label('Stage_Lieferung', '$Checksum')
  - run: Register_Raw
    with:
      $p_Source: "'Roadshow'"
      $p_Rows: audit_label('Stage_Roadshow', '$Rows')
      $p_Checksum: audit_label('Stage_Roadshow', '$Checksum')
  - if: $g_Has_Produkt_Typ
    then:
      - run: Register_Raw
        with:
          $p_Source: "'Produkt_Typ'"
          $p_Rows: audit_label('Stage_Produkt_Typ', '$Rows')
          $p_Checksum: audit_label('Stage_Produkt_Typ', '$Checksum')
  - if: $g_Has_Termintreue
    then:
      - run: Register_Raw
        with:
          $p_Source: "'Termintreue'"
          $p_Rows: audit_label('Stage_Termintreue', '$Rows')
          $p_Checksum: audit_label('Stage_Termintreue', '$Checksum')
  - run: Check_Kunde
  - run: Check_Wohnort
  - run: Check_Lieferadresse
  - run: Check_Vereinspartner
  - run: Check_Produktkategorie
  - run: Check_Produkt
  - run: Check_Lieferdienst
  - run: Check_Bestellung
  - run: Check_Position
  - run: Check_Lieferung
  - run: Check_Roadshow
  - run: Check_Produkt_Typ
  - run: Check_Termintreue
  - description: Tells of the rows with a problem.
    script: |
      if (rows_inserted('Check_Kunde') > 0) print('Reported in DWH.raw_error from Kunde: ' || rows_inserted('Check_Kunde'));
      if (rows_inserted('Check_Wohnort') > 0) print('Reported in DWH.raw_error from Wohnort: ' || rows_inserted('Check_Wohnort'));
      if (rows_inserted('Check_Lieferadresse') > 0) print('Reported in DWH.raw_error from Lieferadresse: ' || rows_inserted('Check_Lieferadresse'));
      if (rows_inserted('Check_Vereinspartner') > 0) print('Reported in DWH.raw_error from Vereinspartner: ' || rows_inserted('Check_Vereinspartner'));
      if (rows_inserted('Check_Produktkategorie') > 0) print('Reported in DWH.raw_error from Produktkategorie: ' || rows_inserted('Check_Produktkategorie'));
      if (rows_inserted('Check_Produkt') > 0) print('Reported in DWH.raw_error from Produkt: ' || rows_inserted('Check_Produkt'));
      if (rows_inserted('Check_Lieferdienst') > 0) print('Reported in DWH.raw_error from Lieferdienst: ' || rows_inserted('Check_Lieferdienst'));
      if (rows_inserted('Check_Bestellung') > 0) print('Reported in DWH.raw_error from Bestellung: ' || rows_inserted('Check_Bestellung'));
      if (rows_inserted('Check_Position') > 0) print('Reported in DWH.raw_error from Position: ' || rows_inserted('Check_Position'));
      if (rows_inserted('Check_Lieferung') > 0) print('Reported in DWH.raw_error from Lieferung: ' || rows_inserted('Check_Lieferung'));
      if (rows_inserted('Check_Roadshow') > 0) print('Reported in DWH.raw_error from Roadshow: ' || rows_inserted('Check_Roadshow'));
      if (rows_inserted('Check_Produkt_Typ') > 0) print('Reported in DWH.raw_error from Produkt_Typ: ' || rows_inserted('Check_Produkt_Typ'));
      if (rows_inserted('Check_Termintreue') > 0) print('Reported in DWH.raw_error from Termintreue: ' || rows_inserted('Check_Termintreue'));
  - parallel:
      - run: Load_Hub_Customer
      - run: Load_Hub_Card
      - run: Load_Hub_Address
      - run: Load_Hub_Club
      - run: Load_Hub_Category
      - run: Load_Hub_Product
      - run: Load_Hub_Carrier
      - run: Load_Hub_Order
      - run: Load_Hub_Line
      - run: Load_Lnk_Customer_Club
      - run: Load_Lnk_Customer_Card
      - run: Load_Lnk_Address_Customer
      - run: Load_Lnk_Club_Contact
      - run: Load_Lnk_Category_Parent
      - run: Load_Lnk_Product_Category
      - run: Load_Lnk_Order_Customer
      - run: Load_Lnk_Order_Line
      - run: Load_Lnk_Line_Product
      - run: Load_Lnk_Delivery
      - run: Load_Lnk_Sale
      - steps:
          - run: Load_Sat_Customer_Details
          - run: View_Sat_Customer_Details
      - steps:
          - run: Load_Sat_Customer_Residences
          - run: View_Sat_Customer_Residences
      - steps:
          - run: Load_Sat_Address_Details
          - run: View_Sat_Address_Details
      - steps:
          - run: Load_Sat_Club_Discounts
          - run: View_Sat_Club_Discounts
      - steps:
          - run: Load_Sat_Category_Details
          - run: View_Sat_Category_Details
      - steps:
          - run: Load_Sat_Product_Details
          - run: View_Sat_Product_Details
      - steps:
          - run: Load_Sat_Carrier_Details
          - run: View_Sat_Carrier_Details
      - steps:
          - run: Load_Sat_Order_Details
          - run: View_Sat_Order_Details
      - steps:
          - run: Load_Sat_Line_Amounts
          - run: View_Sat_Line_Amounts
      - steps:
          - run: Load_Sat_Sale_Amounts
          - run: View_Sat_Sale_Amounts
      - steps:
          - run: Load_Sat_Customer_Tracking
          - run: View_Sat_Customer_Tracking
      - steps:
          - run: Load_Sat_Order_Tracking
          - run: View_Sat_Order_Tracking
      - steps:
          - run: Load_Sat_Line_Tracking
          - run: View_Sat_Line_Tracking
      - steps:
          - run: Load_Sat_Customer_Club_Tracking
          - run: View_Sat_Customer_Club_Tracking
      - steps:
          - run: Load_Sat_Club_Contact_Tracking
          - run: View_Sat_Club_Contact_Tracking
      - steps:
          - run: Load_Sat_Category_Parent_Tracking
          - run: View_Sat_Category_Parent_Tracking
      - steps:
          - run: Load_Sat_Product_Category_Tracking
          - run: View_Sat_Product_Category_Tracking
      - steps:
          - run: Load_Sat_Order_Customer_Tracking
          - run: View_Sat_Order_Customer_Tracking
      - steps:
          - run: Load_Sat_Line_Product_Tracking
          - run: View_Sat_Line_Product_Tracking
      - steps:
          - run: Load_Sat_Delivery_Tracking
          - run: View_Sat_Delivery_Tracking
      - run: Load_Ref_Product_Type
      - steps:
          - run: Load_Ref_Punctuality
          - run: View_Ref_Punctuality
  - run: Finish_Raw
  - parallel:
      - run: Load_Pit_Customer
      - run: Load_Pit_Order
