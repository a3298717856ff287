description: |
  Finds the customer's card for each card of the roadshow, by number, company and expiry. One that fits several customers gets none.
  The spreadsheet took an expiry such as 05/11 for 5 November 2023, of which only 11/23 is left.
steps:
  Sales: { type: source, table: DWH.lnk_sale }
  Holders: { type: source, table: DWH.lnk_customer_card }
  Cards: { type: source, table: DWH.hub_card }
  Used:
    type: query
    from: Cards
    join: [{ inner: Sales, on: Sales.card_hk = Cards.card_hk }]
    where: card_number is not null
    select: { card_number, company, expiry, mended: Mended_Expiry(expiry) }
    distinct: true
  Held:
    type: query
    from: Cards
    join: [{ inner: Holders, on: Holders.card_hk = Cards.card_hk }]
    select: { card_number, company, expiry, spoilt: "substr(expiry, 4) || '/23'" }
  Same:
    type: query
    from: Used
    join:
      - left: Held
        on: Held.card_number = Used.card_number and Held.company = Used.company and mended in (Held.expiry, spoilt)
    group_by: [Used.card_number, Used.company, Used.expiry]
    select:
      card_number: Used.card_number
      company: Used.company
      expiry: Used.expiry
      held_expiry: ifthenelse(count(Held.expiry) = 1, min(Held.expiry), null)
  Load: { type: target, from: Same, table: DWH.rule_same_card, mode: recreate }
