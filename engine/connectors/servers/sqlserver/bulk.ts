import { cast } from '../../../sql/servers/sqlserver/types';
import type { BulkTarget } from '../driver';

/** An error in a row has to leave the transaction open, and each statement has to say how many rows it changed. */
export const SESSION =
  'SET XACT_ABORT OFF; SET NOCOUNT OFF; SET ANSI_WARNINGS ON; SET ARITHABORT ON; SELECT schema_name()';

const TABLE = '#rowline_texts';
/** Any value but text and blobs has fewer characters. */
const SHORT = 64;

/** Rows arrive as text or bytes in a table of fields `f0`, `f1` and so on, of these lengths, and the server converts them. */
export function bulkSql({ table, columns }: BulkTarget): {
  table: string;
  lengths: number[];
  create: string;
  convert: string;
  drop: string;
} {
  const lengths = columns.map(({ type }) => {
    const units = type.kind === 'varchar' ? 2 * (type.length ?? Infinity) : type.kind === 'blob' ? Infinity : SHORT;
    return units > 4000 ? Infinity : units;
  });
  const fields = lengths.map(
    (length, at) =>
      `f${at} ${columns[at]?.type.kind === 'blob' ? 'varbinary' : 'nvarchar'}(${length === Infinity ? 'max' : length}) NULL`,
  );
  const values = columns.map(({ type }, at) =>
    type.kind === 'varchar' || type.kind === 'blob' ? `f${at}` : cast(`f${at}`, type),
  );
  return {
    table: TABLE,
    lengths,
    create: `CREATE TABLE ${TABLE} (${fields.join(', ')})`,
    convert: `INSERT INTO ${table} (${columns.map(({ name }) => name).join(', ')}) SELECT ${values.join(', ')} FROM ${TABLE}`,
    drop: `DROP TABLE ${TABLE}`,
  };
}
