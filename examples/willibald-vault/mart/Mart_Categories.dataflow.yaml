description: The hierarchy of categories as each period had it, and each product's place in it.
steps:
  Parents_Links: { type: source, table: DWH.lnk_category_parent }
  Parents_Held_History: { type: source, table: DWH.sat_category_parent_tracking_history }
  Parents_Held: { type: container, use: By_Period, inputs: { Versions: Parents_Held_History } }
  Parents:
    type: query
    from: Parents_Held
    join: [{ inner: Parents_Links, on: Parents_Links.category_parent_hk = Parents_Held.category_parent_hk }]
    where: is_deleted = 0
    select: [period, Parents_Links.category_hk, Parents_Links.parent_category_hk]
  Keys: { type: source, table: DWH.hub_category }
  Names_History: { type: source, table: DWH.sat_category_details_history }
  Names: { type: container, use: By_Period, inputs: { Versions: Names_History } }
  Nodes:
    type: query
    from: Parents
    join:
      - { inner: Keys, on: Keys.category_hk = Parents.category_hk }
      - { inner: Keys, as: Above, on: Above.category_hk = parent_category_hk }
      - { left: Names, on: Names.category_hk = Parents.category_hk and Names.period = Parents.period }
    select:
      period: Parents.period
      category_hk: Parents.category_hk
      category_id: Keys.category_id
      parent_id: Above.category_id
      category: trim(name)
      node: Parents.period || ' ' || Keys.category_id
      parent_node: ifthenelse(Above.category_id is null, null, Parents.period || ' ' || Above.category_id)
  Tree: { type: hierarchy_flattening, from: Nodes, parent: parent_node, child: node }
  Categories:
    type: query
    from: Nodes
    join:
      - { inner: Tree, on: DESCENDENT = Nodes.node and ROOT_FLAG = 1 }
      - { left: Nodes, as: Root, on: Root.node = ANCESTOR }
    select:
      period: Nodes.period
      category_hk: Nodes.category_hk
      category_id: Nodes.category_id
      category: Nodes.category
      parent_id: Nodes.parent_id
      top_category: Root.category
      depth: DEPTH
  Load: { type: target, from: Categories, table: DWH.mart_category, mode: recreate }

  Placed_Links: { type: source, table: DWH.lnk_product_category }
  Placed_Held_History: { type: source, table: DWH.sat_product_category_tracking_history }
  Placed_Held: { type: container, use: By_Period, inputs: { Versions: Placed_Held_History } }
  Placed:
    type: query
    from: Placed_Held
    join: [{ inner: Placed_Links, on: Placed_Links.product_category_hk = Placed_Held.product_category_hk }]
    where: is_deleted = 0
    select: [period, Placed_Links.product_hk, Placed_Links.category_hk]
  Products:
    type: query
    from: Placed
    join: [{ inner: Categories, on: Categories.category_hk = Placed.category_hk and Categories.period = Placed.period }]
    select: [Placed.period, product_hk, category_id, category, top_category]
  Load_Products: { type: target, from: Products, table: DWH.mart_product, mode: recreate }
