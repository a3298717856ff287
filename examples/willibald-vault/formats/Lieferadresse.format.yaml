delimiter: ';'
columns:
  LieferAdrID: int
  KundeID: int
  Strasse: varchar(100)
  Hausnummer: varchar(20)
  Adresszusatz: varchar(100)
  Plz: varchar(10)
  Ort: varchar(100)
  Land: varchar(100)
