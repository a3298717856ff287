delimiter: ';'
decimal: ','
columns:
  ProduktID: int
  KatID: varchar(50)
  Bezeichnung: varchar(200)
  Umfang: varchar(100)
  Typ: int
  Preis: decimal(9,2)
  Pflanzort: varchar(100)
  Pflanzabstand: varchar(100)
