delimiter: ';'
date: dd.mm.yyyy
columns:
  KundeID: int
  VereinsPartnerID: varchar(30)
  Vorname: varchar(100)
  Name: varchar(100)
  Geschlecht: varchar(10)
  Geburtsdatum: date
  Telefon: varchar(30)
  Mobil: varchar(30)
  Email: varchar(100)
  Kreditkarte: varchar(30)
  GueltigBis: varchar(10)
  KKFirma: varchar(30)
