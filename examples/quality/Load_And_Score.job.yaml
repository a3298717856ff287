description: Loads each of the three deliveries in turn, and scores it.
variables:
  $g_Delivery: { type: int, default: 1 }
steps:
  - while: $g_Delivery <= 3
    do:
      - run: Load_Customers
      - run: Load_Orders
      - script: |
          print('Delivery [$g_Delivery] scores ' || score('Sales', 'Delivery [$g_Delivery]'));
          $g_Delivery = $g_Delivery + 1;
