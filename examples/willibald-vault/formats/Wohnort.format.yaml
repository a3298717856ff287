delimiter: ';'
date: dd.mm.yyyy
columns:
  KundeID: int
  Von: date
  Bis: date
  Strasse: varchar(100)
  Hausnummer: varchar(20)
  Adresszusatz: varchar(100)
  Plz: varchar(10)
  Ort: varchar(100)
  Land: varchar(100)
