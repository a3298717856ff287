type: duckdb
path: warehouse.duckdb
