columns:
  first_code: varchar(5)
  last_code: varchar(5)
  region: varchar(20)
