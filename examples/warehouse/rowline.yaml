version: 1
description: A star schema for a chain of garden centres, loaded once in full and then night by night. All of its data is made up.
parameters:
  $$Inbox: data
  $$Host: localhost
  $$Operators: operators@example.com
smtp: { host: "[$$Host]", port: 1025, security: none, from: rowline@example.com }
history: { keep_for: 90d }
configurations:
  postgres: { datastores: { DWH: postgres } }
  mariadb: { datastores: { DWH: mariadb } }
