columns:
  id: int
  name: varchar
  firm: varchar
  email: varchar
  phone: varchar
  country: varchar(2)
  street: varchar
  born: varchar
  updated: date
