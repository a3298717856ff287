delimiter: ';'
decimal: ','
date: dd.mm.yyyy
columns:
  BestellungID: varchar(20)
  KundeID: int
  VereinsPartnerID: varchar(30)
  Kaufdatum: date
  Kreditkarte: varchar(30)
  GueltigBis: varchar(10)
  KKFirma: varchar(30)
  ProduktID: int
  Menge: int
  Preis: decimal(9,2)
  Rabatt: decimal(5,2)
