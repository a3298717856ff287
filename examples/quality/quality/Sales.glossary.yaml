terms:
  Customer:
    definition: A person who has ordered, or may.
    category: Parties
    synonyms: [Client, Buyer]
    owners: [Sales operations]
    approval: approved
    columns: { Customer: [id], Order: [customer_id], DWH.person: [id] }
    rules: [Known_Customer, No_Duplicate]
  Card expiry:
    definition: The last month in which a payment card is valid.
    category: Payments
    owners: [Finance]
    approval: in_review
    columns: { Order: [card_expiry] }
    rules: [Card_Expiry]
