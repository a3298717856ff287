delimiter: ';'
decimal: ','
columns:
  BestellungID: int
  PosID: int
  ProduktID: int
  SpezLieferAdrID: int
  Menge: int
  Preis: decimal(9,2)
