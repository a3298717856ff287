# Generated from the vault Raw (1:a97f65c62289). Change that, and generate again.
description: Reads Termintreue, and computes its keys and hashes.
steps:
  Delivered:
    type: source
    file: "[$$Data]/willibald/reference/p[$g_Period]/href_termintreue.csv"
    format: Termintreue
  Keyed:
    type: query
    from: Delivered
    select: { Von, Bis, Bezeichnung, Bewertung, load_date: $g_Load_Date, record_source: "'Termintreue'" }
  Hashed:
    type: query
    from: Keyed
    add:
      punctuality_hk: ifthenelse(Von is null, '00000000000000000000000000000000', md5(hash_input(Von)))
      punctuality_diff: md5(hash_input(Bis, Bezeichnung, Bewertung))
  Stage: { type: target, from: Hashed, table: DWH.stg_termintreue, mode: recreate }
audit:
  labels: { $Rows: { count: Delivered }, $Checksum: { checksum: Delivered } }
  rules:
    - check: $Rows > 0
      description: The snapshot Termintreue is empty, which would delete all that it has ever had. Deliver it whole.
