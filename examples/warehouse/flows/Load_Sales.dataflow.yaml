description: Gives each sale its keys, the customer's as it was at the time. A corrected sale replaces the stored one.
steps:
  Staged: { type: source, table: DWH.stage.sale }
  In_Order: { type: sort, from: Staged, order_by: changed_at }
  Latest: { type: remove_duplicates, from: In_Order, keys: [sale_id], keep: last }

  Products: { type: source, table: DWH.dim_product }
  With_Product:
    type: lookup
    from: Latest
    reference: Products
    on: Products.product_id = Latest.product_id
    add: { product_key: Products.product_key }
  Stores: { type: source, table: DWH.dim_store }
  With_Store:
    type: lookup
    from: With_Product
    reference: Stores
    on: Stores.store_id = With_Product.store_id
    add: { store_key: Stores.store_key }
  Customers: { type: source, table: DWH.dim_customer }
  With_Customer:
    type: lookup
    from: With_Store
    reference: Customers
    on: Customers.customer_id = With_Store.customer_id and sold_at >= valid_from and sold_at < valid_to
    add: { customer_key: Customers.customer_key }

  Checked:
    type: validation
    from: With_Customer
    rules:
      Known_Product: { check: product_key is not null }
      Known_Store: { check: store_key is not null }
      Known_Customer: { check: customer_key is not null }
      Something_Sold: { check: quantity > 0 }
  Facts:
    type: query
    from: Checked.pass
    select:
      sale_id:
      date_key: date_key(sold_at)
      product_key:
      store_key:
      customer_key:
      quantity:
      amount: quantity * price
  Load: { type: target, from: Facts, table: DWH.fact_sale, mode: upsert }

  Refused:
    type: query
    from: Checked.fail
    select:
      item: "'sale ' || sale_id"
      reason: "'It fails the check of ' || DI_ERRORCOLUMNS"
      run: job_run_id()
  Keep_Rejects: { type: target, from: Refused, table: DWH.etl.reject, mode: upsert }
audit:
  labels:
    $Read: { count: Latest }
    $Refused: { count: Refused }
  rules:
    - check: $Refused <= greatest(2, $Read / 10)
      description: More than a few refused sales mean that a delivery is missing.
