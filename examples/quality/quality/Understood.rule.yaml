description: Cleansing has understood all of it.
dimension: conformity
parameters: { $Status: varchar }
filter: $Status != 'empty'
expression: $Status in ('unchanged', 'changed')
bindings:
  Name: { table: DWH.customer, with: { $Status: name_status } }
  Email: { table: DWH.customer, with: { $Status: email_status } }
  Phone: { table: DWH.customer, with: { $Status: phone_status } }
  Street: { table: DWH.customer, with: { $Status: street_status } }
  Born: { table: DWH.customer, with: { $Status: born_status } }
