categories:
  blend:
    Green Tea: [grn tea]
    Black Tea: [blk tea]
    Rooibos: []
  size:
    Small: [S, sm]
    Medium: [M, med]
    Large: [L, lg]
  weight:
    <n> g: [<n> gr, <n> grams]
