description: A person is delivered once.
dimension: uniqueness
parameters: { $Group: bigint }
expression: occurrences($Group) = 1
bindings:
  Customers: { table: DWH.customer, with: { $Group: MATCH_GROUP } }
