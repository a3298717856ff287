version: 1
description: A star schema for a chain of garden centres, loaded once in full and then night by night. All of its data is made up.
parameters:
  $$Inbox: data
  $$Host: localhost
configurations:
  postgres: { datastores: { DWH: postgres } }
  mariadb: { datastores: { DWH: mariadb } }
