import type { ServerName, useServer } from '../../support/servers';

export type Kind = ServerName | 'duckdb';
export type Fresh = ReturnType<typeof useServer>;

/** `it`, for all kinds but these. */
export function except(name: Kind, ...others: Kind[]) {
  return others.includes(name) ? () => undefined : it;
}
