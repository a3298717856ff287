type: duckdb
path: warehouse.duckdb
configurations:
  postgres:
    type: postgres
    host: '[$$Host]'
    database: warehouse
    user: etl
    password: { env: DWH_PASSWORD }
  mariadb:
    type: mysql
    host: '[$$Host]'
    database: warehouse
    user: etl
    password: { env: DWH_PASSWORD }
