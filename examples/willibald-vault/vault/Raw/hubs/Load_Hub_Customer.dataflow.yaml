# Generated from the vault Raw (1:1d8a032aa925). Change that, and generate again.
description: Adds the new keys of Customer.
steps:
  Staged_Kunde: { type: source, table: DWH.stg_kunde }
  Staged_Wohnort: { type: source, table: DWH.stg_wohnort }
  Staged_Lieferadresse: { type: source, table: DWH.stg_lieferadresse }
  Staged_Vereinspartner: { type: source, table: DWH.stg_vereinspartner }
  Staged_Bestellung: { type: source, table: DWH.stg_bestellung }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  One_Row: { type: row_generation }
  Customer_In_Kunde:
    type: query
    from: Staged_Kunde
    where: customer_hk != '00000000000000000000000000000000'
    select: { customer_hk, customer_id: customer_bk, load_date, source_rank: 1 }
  Customer_In_Wohnort:
    type: query
    from: Staged_Wohnort
    where: customer_hk != '00000000000000000000000000000000'
    select: { customer_hk, customer_id: customer_bk, load_date, source_rank: 2 }
  Customer_In_Lieferadresse:
    type: query
    from: Staged_Lieferadresse
    where: customer_hk != '00000000000000000000000000000000'
    select: { customer_hk, customer_id: customer_bk, load_date, source_rank: 3 }
  Contact_In_Vereinspartner:
    type: query
    from: Staged_Vereinspartner
    where: contact_hk != '00000000000000000000000000000000'
    select: { customer_hk: contact_hk, customer_id: contact_bk, load_date, source_rank: 4 }
  Customer_In_Bestellung:
    type: query
    from: Staged_Bestellung
    where: customer_hk != '00000000000000000000000000000000'
    select: { customer_hk, customer_id: customer_bk, load_date, source_rank: 5 }
  Customer_In_Roadshow:
    type: query
    from: Staged_Roadshow
    where: customer_hk != '00000000000000000000000000000000'
    select: { customer_hk, customer_id: customer_bk, load_date, source_rank: 6 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      customer_hk: "'00000000000000000000000000000000'"
      customer_id: cast(null, 'int')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 7
  Offered:
    type: merge
    from: [Customer_In_Kunde, Customer_In_Wohnort, Customer_In_Lieferadresse, Contact_In_Vereinspartner, Customer_In_Bestellung, Customer_In_Roadshow, Zero_Key]
  Stored: { type: source, table: DWH.hub_customer }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.customer_hk = Offered.customer_hk }]
    where: Stored.customer_hk is null
    group_by: [Offered.customer_hk, Offered.customer_id]
    select:
      customer_hk: Offered.customer_hk
      customer_id: Offered.customer_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Kunde', min(source_rank) = 2, 'Wohnort', min(source_rank) = 3, 'Lieferadresse', min(source_rank) = 4, 'Vereinspartner', min(source_rank) = 5, 'Bestellung', min(source_rank) = 6, 'Roadshow', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_customer }
