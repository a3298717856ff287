description: An order belongs to a customer that was delivered.
dimension: integrity
parameters: { $Customer: int }
expression: lookup(DWH.customer, id, null, 'NO_CACHE', id, $Customer) is not null
bindings:
  Orders: { table: DWH.orders, with: { $Customer: customer_id } }
