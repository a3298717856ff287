# Generated from the vault Business (1:e5246089909e). Change that, and generate again.
description: Notes what a source has delivered, and refuses other rows for the same load date.
parameters:
  $p_Source: varchar(64)
  $p_Rows: bigint
  $p_Checksum: bigint
steps:
  One_Row: { type: row_generation }
  Known: { type: source, table: DWH.business_batch }
  New:
    type: query
    from: One_Row
    join: [{ left: Known, on: load_date = $g_Load_Date and record_source = $p_Source }]
    where: checksum is null or checksum != $p_Checksum
    select:
      load_date: $g_Load_Date
      record_source: $p_Source
      row_count: $p_Rows
      checksum: "ifthenelse(checksum is null, $p_Checksum, cast(raise_exception('[$p_Source] has been delivered for [$g_Load_Date] already, with other rows. A vault is never rewritten: give these a later load date.'), 'bigint'))"
  Load: { type: target, from: New, table: DWH.business_batch }
