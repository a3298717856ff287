# Generated from the vault Raw (1:e0336fc5281b). Change that, and generate again.
description: Adds the new links between Customer, Club.
steps:
  Staged_Kunde: { type: source, table: DWH.stg_kunde }
  Links_In_Kunde:
    type: query
    from: Staged_Kunde
    select: { customer_club_hk, customer_hk, club_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_customer_club }
  New:
    type: query
    from: Links_In_Kunde
    join: [{ left: Stored, on: Stored.customer_club_hk = Links_In_Kunde.customer_club_hk }]
    where: Stored.customer_club_hk is null
    group_by: [Links_In_Kunde.customer_club_hk, Links_In_Kunde.customer_hk, Links_In_Kunde.club_hk]
    select:
      customer_club_hk: Links_In_Kunde.customer_club_hk
      customer_hk: Links_In_Kunde.customer_hk
      club_hk: Links_In_Kunde.club_hk
      load_date: min(Links_In_Kunde.load_date)
      record_source: "'Kunde'"
  Load: { type: target, from: New, table: DWH.lnk_customer_club }
