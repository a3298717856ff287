description: It has a value.
dimension: completeness
parameters: { $Value: varchar }
expression: $Value is not null
bindings:
  Email: { table: DWH.customer, with: { $Value: email } }
  Born: { table: DWH.customer, with: { $Value: born } }
