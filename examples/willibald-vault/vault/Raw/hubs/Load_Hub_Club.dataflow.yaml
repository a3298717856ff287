# Generated from the vault Raw (1:6306447a29c7). Change that, and generate again.
description: Adds the new keys of Club.
steps:
  Staged_Kunde: { type: source, table: DWH.stg_kunde }
  Staged_Vereinspartner: { type: source, table: DWH.stg_vereinspartner }
  Staged_Roadshow: { type: source, table: DWH.stg_roadshow }
  One_Row: { type: row_generation }
  Club_In_Kunde:
    type: query
    from: Staged_Kunde
    where: club_hk != '00000000000000000000000000000000'
    select: { club_hk, club_id: club_bk, load_date, source_rank: 1 }
  Club_In_Vereinspartner:
    type: query
    from: Staged_Vereinspartner
    where: club_hk != '00000000000000000000000000000000'
    select: { club_hk, club_id: club_bk, load_date, source_rank: 2 }
  Club_In_Roadshow:
    type: query
    from: Staged_Roadshow
    where: club_hk != '00000000000000000000000000000000'
    select: { club_hk, club_id: club_bk, load_date, source_rank: 3 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      club_hk: "'00000000000000000000000000000000'"
      club_id: cast(null, 'varchar(30)')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 4
  Offered: { type: merge, from: [Club_In_Kunde, Club_In_Vereinspartner, Club_In_Roadshow, Zero_Key] }
  Stored: { type: source, table: DWH.hub_club }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.club_hk = Offered.club_hk }]
    where: Stored.club_hk is null
    group_by: [Offered.club_hk, Offered.club_id]
    select:
      club_hk: Offered.club_hk
      club_id: Offered.club_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Kunde', min(source_rank) = 2, 'Vereinspartner', min(source_rank) = 3, 'Roadshow', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_club }
