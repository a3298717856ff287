import type { ServerDialect } from '../../sql/servers/dialect';
import type { BulkTarget } from './driver';
import { spooledRows } from '../spool';

/** For a server that has no bulk load: INSERT statements of about this many characters for a spool file's rows. */
export async function* insertsOf(
  { table, columns }: BulkTarget,
  path: string,
  dialect: ServerDialect,
  characters: number,
): AsyncGenerator<string> {
  const head = `INSERT INTO ${table} (${columns.map(({ name }) => name).join(', ')}) VALUES `;
  let rows = '';
  for await (const batch of spooledRows(path)) {
    for (const row of batch) {
      const values = columns.map(({ type }, at) => {
        const value = row[at] ?? null;
        if (value === null) return 'NULL';
        return dialect.literal(type.kind === 'boolean' ? String(value === '1') : value, type);
      });
      const next = `(${values.join(', ')})`;
      if (rows && rows.length + next.length > characters) {
        yield head + rows;
        rows = '';
      }
      rows += rows ? `,\n${next}` : next;
    }
  }
  if (rows) yield head + rows;
}
