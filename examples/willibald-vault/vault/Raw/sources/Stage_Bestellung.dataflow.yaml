# Generated from the vault Raw (1:11795abecf1b). Change that, and generate again.
description: Reads Bestellung, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/webshop/p[$g_Period]/bestellung.csv"
    format: Bestellung
  Keyed:
    type: query
    from: Delivered
    select:
      BestellungID:
      KundeID:
      AllgLieferAdrID:
      Bestelldatum:
      Wunschdatum:
      Rabatt:
      order_bk: cast(BestellungID, 'varchar(20)')
      customer_bk: KundeID
      address_bk: AllgLieferAdrID
      load_date: $g_Load_Date
      record_source: "'Bestellung'"
  Hashed:
    type: query
    from: Keyed
    add:
      order_hk: ifthenelse(order_bk is null, '00000000000000000000000000000000', md5(hash_input(order_bk)))
      customer_hk: ifthenelse(customer_bk is null, '00000000000000000000000000000000', md5(hash_input(customer_bk)))
      address_hk: ifthenelse(address_bk is null, '00000000000000000000000000000000', md5(hash_input(address_bk)))
      order_details_diff: md5(hash_input(Bestelldatum, Wunschdatum, Rabatt))
  Linked:
    type: query
    from: Hashed
    add: { order_customer_hk: "md5(hash_input(order_hk, customer_hk, address_hk))" }
  Stage: { type: target, from: Linked, table: DWH.stg_bestellung, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Bestellung is empty, which would delete all that it has ever had. Deliver it whole.
