delimiter: ';'
decimal: ','
date: dd.mm.yyyy
columns:
  BestellungID: int
  KundeID: int
  AllgLieferAdrID: int
  Bestelldatum: date
  Wunschdatum: date
  Rabatt: decimal(5,2)
