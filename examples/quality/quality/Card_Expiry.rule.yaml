description: An expiry date is a month and a year, as on the card.
dimension: conformity
parameters: { $Expiry: varchar }
filter: $Expiry is not null
expression: match_pattern($Expiry, '99/99') = 1
bindings:
  Orders: { table: DWH.orders, with: { $Expiry: card_expiry } }
