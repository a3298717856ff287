delimiter: ';'
columns:
  KatID: varchar(50)
  OberKatID: varchar(50)
  Name: varchar(100)
