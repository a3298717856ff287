description: A webshop order is a club's own if its customer is that club's contact.
steps:
  Ordered: { type: source, table: DWH.lnk_order_customer }
  Ordered_Now: { type: source, table: DWH.sat_order_customer_tracking_current }
  Orders: { type: source, table: DWH.hub_order }
  Contacts: { type: source, table: DWH.lnk_club_contact }
  Contacts_Now: { type: source, table: DWH.sat_club_contact_tracking_current }
  Clubs: { type: source, table: DWH.hub_club }
  Customers: { type: source, table: DWH.hub_customer }
  Club_Contacts:
    type: query
    from: Contacts
    join:
      - { inner: Contacts_Now, on: Contacts_Now.club_contact_hk = Contacts.club_contact_hk }
      - { inner: Clubs, on: Clubs.club_hk = Contacts.club_hk }
      - { inner: Customers, on: Customers.customer_hk = Contacts.contact_hk }
    where: customer_id is not null
    select: [contact_hk, club_id]
  Club_Orders:
    type: query
    from: Ordered
    join:
      - { inner: Ordered_Now, on: Ordered_Now.order_customer_hk = Ordered.order_customer_hk }
      - { inner: Orders, on: Orders.order_hk = Ordered.order_hk }
      - { left: Club_Contacts, on: contact_hk = customer_hk }
    select: [order_id, club_id]
  Load: { type: target, from: Club_Orders, table: DWH.rule_club_order, mode: recreate }
