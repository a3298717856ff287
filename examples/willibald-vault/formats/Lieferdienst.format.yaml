delimiter: ';'
columns:
  LieferDienstID: int
  Name: varchar(100)
  Telefon: varchar(30)
  Fax: varchar(30)
  Email: varchar(100)
  Strasse: varchar(100)
  Hausnummer: varchar(20)
  Plz: varchar(10)
  Ort: varchar(100)
  Land: varchar(100)
