type: duckdb
path: shop.duckdb
