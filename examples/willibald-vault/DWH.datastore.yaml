type: duckdb
path: dwh.duckdb
