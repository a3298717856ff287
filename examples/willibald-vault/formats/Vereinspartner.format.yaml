delimiter: ';'
decimal: ','
columns:
  VereinsPartnerID: varchar(30)
  KundeIDVerein: int
  Rabatt1: decimal(5,2)
  Rabatt2: decimal(5,2)
  Rabatt3: decimal(5,2)
