description: A sale gets the customer as it was at the time, and one of an unknown product is refused.
run: Load_Sales
sources:
  Staged:
    - { sale_id: 1, sold_at: 2025-02-01, store_id: 10, customer_id: 1, product_id: P-100, quantity: 2, price: 24.5, changed_at: 2025-02-01 }
    - { sale_id: 2, sold_at: 2025-02-20, store_id: 10, customer_id: 1, product_id: P-100, quantity: 1, price: 24.5, changed_at: 2025-02-20 }
    - { sale_id: 3, sold_at: 2025-02-20, store_id: 10, customer_id: 1, product_id: P-999, quantity: 1, price: 9.99, changed_at: 2025-02-20 }
  Products: [{ product_key: 5, product_id: P-100 }]
  Stores: [{ store_key: 7, store_id: 10 }]
  Customers:
    - { customer_key: 1, customer_id: 1, valid_from: 1900-01-01, valid_to: 2025-02-14 }
    - { customer_key: 3, customer_id: 1, valid_from: 2025-02-14, valid_to: 9999-12-31 }
expect:
  links:
    Checked.violations: [{ DI_RULENAME: Known_Product }]
  tables:
    DWH.fact_sale:
      - { sale_id: 1, date_key: 20250201, customer_key: 1, amount: 49 }
      - { sale_id: 2, date_key: 20250220, customer_key: 3, amount: 24.5 }
