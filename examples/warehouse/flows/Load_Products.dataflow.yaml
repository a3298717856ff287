description: Type 1. A change overwrites the product's row.
steps:
  Staged: { type: source, table: DWH.stage.product }
  In_Order: { type: query, from: Staged, drop: changed_at, order_by: [changed_at, product_id] }
  Changes:
    type: table_comparison
    from: In_Order
    table: DWH.dim_product
    keys: [product_id]
    duplicates: last
  Keyed: { type: key_generation, from: Changes, table: DWH.dim_product, column: product_key }
  Load: { type: target, from: Keyed, table: DWH.dim_product }
