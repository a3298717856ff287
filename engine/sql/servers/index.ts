import type { ServerType } from '../../algebra/storage';
import type { ServerDialect } from './dialect';
import { mysql } from './mysql';
import { odbc } from './odbc';
import { postgres } from './postgres';
import { sqlserver } from './sqlserver';
import { trino } from './trino';

/** Each as far as it is known without a connection. */
export const SERVER_DIALECTS: Readonly<Record<ServerType, ServerDialect>> = {
  sqlserver,
  postgres: postgres(),
  mysql: mysql(),
  trino,
  odbc,
};
