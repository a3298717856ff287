delimiter: ';'
columns:
  Typ: int
  Bezeichnung: varchar(100)
