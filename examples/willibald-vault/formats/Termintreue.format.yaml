description: The bounds are text, since three bands have letters there.
delimiter: ';'
columns:
  Von: { type: varchar(10), header: Anzahl Tage von }
  Bis: { type: varchar(10), header: Anzahl Tage bis }
  Bezeichnung: varchar(100)
  Bewertung: varchar(100)
