type: json
columns:
  postal_code: { type: varchar(5), nullable: false }
