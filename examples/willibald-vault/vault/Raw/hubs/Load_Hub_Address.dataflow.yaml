# Generated from the vault Raw (1:5dbf28334990). Change that, and generate again.
description: Adds the new keys of Address.
steps:
  Staged_Lieferadresse: { type: source, table: DWH.stg_lieferadresse }
  Staged_Bestellung: { type: source, table: DWH.stg_bestellung }
  Staged_Position: { type: source, table: DWH.stg_position }
  Staged_Lieferung: { type: source, table: DWH.stg_lieferung }
  One_Row: { type: row_generation }
  Address_In_Lieferadresse:
    type: query
    from: Staged_Lieferadresse
    where: address_hk != '00000000000000000000000000000000'
    select: { address_hk, address_id: address_bk, load_date, source_rank: 1 }
  Address_In_Bestellung:
    type: query
    from: Staged_Bestellung
    where: address_hk != '00000000000000000000000000000000'
    select: { address_hk, address_id: address_bk, load_date, source_rank: 2 }
  Address_In_Position:
    type: query
    from: Staged_Position
    where: address_hk != '00000000000000000000000000000000'
    select: { address_hk, address_id: address_bk, load_date, source_rank: 3 }
  Address_In_Lieferung:
    type: query
    from: Staged_Lieferung
    where: address_hk != '00000000000000000000000000000000'
    select: { address_hk, address_id: address_bk, load_date, source_rank: 4 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      address_hk: "'00000000000000000000000000000000'"
      address_id: cast(null, 'int')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 5
  Offered:
    type: merge
    from: [Address_In_Lieferadresse, Address_In_Bestellung, Address_In_Position, Address_In_Lieferung, Zero_Key]
  Stored: { type: source, table: DWH.hub_address }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.address_hk = Offered.address_hk }]
    where: Stored.address_hk is null
    group_by: [Offered.address_hk, Offered.address_id]
    select:
      address_hk: Offered.address_hk
      address_id: Offered.address_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Lieferadresse', min(source_rank) = 2, 'Bestellung', min(source_rank) = 3, 'Position', min(source_rank) = 4, 'Lieferung', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_address }
