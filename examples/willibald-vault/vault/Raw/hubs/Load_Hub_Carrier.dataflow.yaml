# Generated from the vault Raw (1:29f2117729f5). Change that, and generate again.
description: Adds the new keys of Carrier.
steps:
  Staged_Lieferdienst: { type: source, table: DWH.stg_lieferdienst }
  Staged_Lieferung: { type: source, table: DWH.stg_lieferung }
  One_Row: { type: row_generation }
  Carrier_In_Lieferdienst:
    type: query
    from: Staged_Lieferdienst
    where: carrier_hk != '00000000000000000000000000000000'
    select: { carrier_hk, carrier_id: carrier_bk, load_date, source_rank: 1 }
  Carrier_In_Lieferung:
    type: query
    from: Staged_Lieferung
    where: carrier_hk != '00000000000000000000000000000000'
    select: { carrier_hk, carrier_id: carrier_bk, load_date, source_rank: 2 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      carrier_hk: "'00000000000000000000000000000000'"
      carrier_id: cast(null, 'int')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 3
  Offered: { type: merge, from: [Carrier_In_Lieferdienst, Carrier_In_Lieferung, Zero_Key] }
  Stored: { type: source, table: DWH.hub_carrier }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.carrier_hk = Offered.carrier_hk }]
    where: Stored.carrier_hk is null
    group_by: [Offered.carrier_hk, Offered.carrier_id]
    select:
      carrier_hk: Offered.carrier_hk
      carrier_id: Offered.carrier_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Lieferdienst', min(source_rank) = 2, 'Lieferung', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_carrier }
