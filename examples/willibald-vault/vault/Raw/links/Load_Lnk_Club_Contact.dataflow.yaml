# Generated from the vault Raw (1:bde0dc0def6b). Change that, and generate again.
description: Adds the new links between Club, Contact.
steps:
  Staged_Vereinspartner: { type: source, table: DWH.stg_vereinspartner }
  Links_In_Vereinspartner:
    type: query
    from: Staged_Vereinspartner
    select: { club_contact_hk, club_hk, contact_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_club_contact }
  New:
    type: query
    from: Links_In_Vereinspartner
    join: [{ left: Stored, on: Stored.club_contact_hk = Links_In_Vereinspartner.club_contact_hk }]
    where: Stored.club_contact_hk is null
    group_by: [Links_In_Vereinspartner.club_contact_hk, Links_In_Vereinspartner.club_hk, Links_In_Vereinspartner.contact_hk]
    select:
      club_contact_hk: Links_In_Vereinspartner.club_contact_hk
      club_hk: Links_In_Vereinspartner.club_hk
      contact_hk: Links_In_Vereinspartner.contact_hk
      load_date: min(Links_In_Vereinspartner.load_date)
      record_source: "'Vereinspartner'"
  Load: { type: target, from: New, table: DWH.lnk_club_contact }
