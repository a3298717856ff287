version: 1
description: A Data Vault and a mart for DDVUG's Willibald challenge.
parameters:
  $$Data: data # the folder that holds `willibald`
