type: json
columns:
  postal_code: varchar(5)
  region: varchar(20)
