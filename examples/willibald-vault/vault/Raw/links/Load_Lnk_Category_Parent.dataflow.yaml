# Generated from the vault Raw (1:58c681c38ee2). Change that, and generate again.
description: Adds the new links between Category, Parent_Category.
steps:
  Staged_Produktkategorie: { type: source, table: DWH.stg_produktkategorie }
  Links_In_Produktkategorie:
    type: query
    from: Staged_Produktkategorie
    select: { category_parent_hk, category_hk, parent_category_hk, load_date, source_rank: 1 }
  Stored: { type: source, table: DWH.lnk_category_parent }
  New:
    type: query
    from: Links_In_Produktkategorie
    join: [{ left: Stored, on: Stored.category_parent_hk = Links_In_Produktkategorie.category_parent_hk }]
    where: Stored.category_parent_hk is null
    group_by: [Links_In_Produktkategorie.category_parent_hk, Links_In_Produktkategorie.category_hk, Links_In_Produktkategorie.parent_category_hk]
    select:
      category_parent_hk: Links_In_Produktkategorie.category_parent_hk
      category_hk: Links_In_Produktkategorie.category_hk
      parent_category_hk: Links_In_Produktkategorie.parent_category_hk
      load_date: min(Links_In_Produktkategorie.load_date)
      record_source: "'Produktkategorie'"
  Load: { type: target, from: New, table: DWH.lnk_category_parent }
