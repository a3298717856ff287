# Generated from the vault Raw (1:092d0e2ba104). Change that, and generate again.
description: Empties the stage for a delivery without Produkt_Typ.
steps:
  Earlier: { type: source, table: DWH.stg_produkt_typ }
  None: { type: query, from: Earlier, where: false }
  Stage: { type: target, from: None, table: DWH.stg_produkt_typ, mode: replace }
