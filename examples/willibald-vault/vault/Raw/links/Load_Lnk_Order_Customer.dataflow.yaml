# Generated from the vault Raw (1:65daca150193). Change that, and generate again.
description: Adds the new links between Order, Customer, Address.
steps:
  Staged_Bestellung: { type: source, table: DWH.stg_bestellung }
  Links_In_Bestellung:
    type: query
    from: Staged_Bestellung
    select: { order_customer_hk, order_hk, customer_hk, address_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_order_customer }
  New:
    type: query
    from: Links_In_Bestellung
    join: [{ left: Stored, on: Stored.order_customer_hk = Links_In_Bestellung.order_customer_hk }]
    where: Stored.order_customer_hk is null
    group_by: [Links_In_Bestellung.order_customer_hk, Links_In_Bestellung.order_hk, Links_In_Bestellung.customer_hk, Links_In_Bestellung.address_hk]
    select:
      order_customer_hk: Links_In_Bestellung.order_customer_hk
      order_hk: Links_In_Bestellung.order_hk
      customer_hk: Links_In_Bestellung.customer_hk
      address_hk: Links_In_Bestellung.address_hk
      load_date: min(Links_In_Bestellung.load_date)
      record_source: "'Bestellung'"
  Load: { type: target, from: New, table: DWH.lnk_order_customer }
