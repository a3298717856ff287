# Generated from the vault Raw (1:6f82003bf01b). Change that, and generate again.
description: Adds the new links between Line, Address, Carrier.
steps:
  Staged_Lieferung: { type: source, table: DWH.stg_lieferung }
  Links_In_Lieferung:
    type: query
    from: Staged_Lieferung
    select: { delivery_hk, line_hk, address_hk, carrier_hk, delivered_on: LieferDatum, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_delivery }
  New:
    type: query
    from: Links_In_Lieferung
    join: [{ left: Stored, on: Stored.delivery_hk = Links_In_Lieferung.delivery_hk }]
    where: Stored.delivery_hk is null
    group_by: [Links_In_Lieferung.delivery_hk, Links_In_Lieferung.line_hk, Links_In_Lieferung.address_hk, Links_In_Lieferung.carrier_hk, Links_In_Lieferung.delivered_on]
    select:
      delivery_hk: Links_In_Lieferung.delivery_hk
      line_hk: Links_In_Lieferung.line_hk
      address_hk: Links_In_Lieferung.address_hk
      carrier_hk: Links_In_Lieferung.carrier_hk
      delivered_on: Links_In_Lieferung.delivered_on
      load_date: min(Links_In_Lieferung.load_date)
      record_source: "'Lieferung'"
  Load: { type: target, from: New, table: DWH.lnk_delivery }
