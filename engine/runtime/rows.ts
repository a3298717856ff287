import type { Rows } from '../connectors/database';

export type { Rows };

/** Takes a result while it is still there. */
export type RowsConsumer = (rows: Rows) => Promise<void>;
