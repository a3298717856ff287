# Generated from the vault Raw (1:35735d03695e). Change that, and generate again.
description: Empties the stage for a delivery without Termintreue.
steps:
  Earlier: { type: source, table: DWH.stg_termintreue }
  None: { type: query, from: Earlier, where: false }
  Stage: { type: target, from: None, table: DWH.stg_termintreue, mode: replace }
