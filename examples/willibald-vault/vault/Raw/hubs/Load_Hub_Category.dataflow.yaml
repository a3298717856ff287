# Generated from the vault Raw (1:4505df723846). Change that, and generate again.
description: Adds the new keys of Category.
steps:
  Staged_Produktkategorie: { type: source, table: DWH.stg_produktkategorie }
  Staged_Produkt: { type: source, table: DWH.stg_produkt }
  One_Row: { type: row_generation }
  Category_In_Produktkategorie:
    type: query
    from: Staged_Produktkategorie
    where: category_hk != '00000000000000000000000000000000'
    select: { category_hk, category_id: category_bk, load_date, source_rank: 1 }
  Parent_Category_In_Produktkategorie:
    type: query
    from: Staged_Produktkategorie
    where: parent_category_hk != '00000000000000000000000000000000'
    select: { category_hk: parent_category_hk, category_id: parent_category_bk, load_date, source_rank: 1 }
  Category_In_Produkt:
    type: query
    from: Staged_Produkt
    where: category_hk != '00000000000000000000000000000000'
    select: { category_hk, category_id: category_bk, load_date, source_rank: 2 }
  Zero_Key:
    type: query
    from: One_Row
    select:
      category_hk: "'00000000000000000000000000000000'"
      category_id: cast(null, 'varchar(50)')
      load_date: cast('1900-01-01', 'datetime')
      source_rank: 3
  Offered:
    type: merge
    from: [Category_In_Produktkategorie, Parent_Category_In_Produktkategorie, Category_In_Produkt, Zero_Key]
  Stored: { type: source, table: DWH.hub_category }
  New:
    type: query
    from: Offered
    join: [{ left: Stored, on: Stored.category_hk = Offered.category_hk }]
    where: Stored.category_hk is null
    group_by: [Offered.category_hk, Offered.category_id]
    select:
      category_hk: Offered.category_hk
      category_id: Offered.category_id
      load_date: min(Offered.load_date)
      record_source: decode(min(source_rank) = 1, 'Produktkategorie', min(source_rank) = 2, 'Produkt', 'SYSTEM')
  Load: { type: target, from: New, table: DWH.hub_category }
