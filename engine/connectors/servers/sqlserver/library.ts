// The build puts these into one bundle of their own, so that they share one copy of `tedious`.
export { ConnectionPool } from 'mssql';
export { Request, RequestError, TYPES } from 'tedious';

/** The module itself, since an import would give a copy that cannot be changed. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
export const valueParser = require('tedious/lib/value-parser') as typeof import('tedious/lib/value-parser');
