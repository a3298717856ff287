domains:
  Customers:
    weight: 2
    dimensions: { uniqueness: 2 }
    rules:
      Given: { Email: 3, Born: 1 }
      Understood: 1
      No_Duplicate: 1
  Orders:
    rules: { Card_Expiry: 1, Known_Customer: 1 }
