delimiter: ';'
date: dd.mm.yyyy
columns:
  BestellungID: int
  PosID: int
  LieferAdrID: int
  LieferDienstID: int
  LieferDatum: date
