import { isNumber, scaleOf, type Type } from '../../algebra/types';
import { writeText } from '../../sql/duckdb/write-text';
import type { DataColumn } from '../view-data/types';
import { isBlank, patternOf, wordsOf, type Counts } from './figures';
import { findingsIn } from './findings';
import { histogramOf } from './histogram';
import type { ColumnProfile, Common } from './types';

const COMMONEST = 10;

/** Exact figures about one column, from the counts of its values. */
export async function profileOfColumn(column: DataColumn, counts: Counts): Promise<ColumnProfile> {
  const { table, connection } = counts;
  const [type] = counts.types as [Type];
  const isText = type.kind === 'varchar';
  const rowsWith = (test: string): string => `coalesce(sum(c0) FILTER (${test}), 0)`;
  const ofText = isText ? `, min(length(c1)), max(length(c1)), sum(length(c1) * c0)` : '';
  const [[rows, nulls, distinct, smallest = null, largest = null, empty, shortest, longest, letters] = []] =
    await connection.rows(
      `SELECT ${rowsWith('true')}, ${rowsWith('c1 IS NULL')}, count(c1), ${writeText('min(c1)', type)}, ${writeText('max(c1)', type)},
       ${rowsWith(isText ? isBlank('c1') : isNumber(type) ? 'c1 = 0' : 'false')}${ofText} FROM ${table}`,
    );
  const given = Number(rows) - Number(nulls);
  const figures = {
    ...column,
    ...{ rows: Number(rows), nulls: Number(nulls), distinct: Number(distinct), smallest, largest },
    blanks: isText ? Number(empty) : undefined,
    zeros: isNumber(type) ? Number(empty) : undefined,
    median: given > 0 ? await medianOf(column.name, type, given, counts) : undefined,
    lengths:
      isText && given > 0
        ? { shortest: Number(shortest), longest: Number(longest), mean: (Number(letters) / given).toFixed(1) }
        : undefined,
    commonest: await commonest(`SELECT c0, c1 FROM ${table}`, type, counts),
    patterns: isText
      ? await commonest(`SELECT sum(c0), ${patternOf('c1')} FROM ${table} GROUP BY 2`, type, counts)
      : [],
    words: isText ? await commonestWords(counts) : [],
    histogram: given > 0 ? await histogramOf(column.name, type, counts) : [],
  };
  return { ...figures, findings: await findingsIn(figures, counts) };
}

export function commonestWords(counts: Counts, most = COMMONEST): Promise<Common[]> {
  const words = `SELECT c0, unnest(${wordsOf('c1')}) AS word FROM ${counts.table}`;
  return commonest(`SELECT sum(c0), word FROM (${words}) GROUP BY 2`, { kind: 'varchar' }, counts, most);
}

/** The query gives a count and a value. */
async function commonest(query: string, type: Type, { connection }: Counts, most = COMMONEST): Promise<Common[]> {
  const rows = await connection.rows(
    `SELECT ${writeText('v', type)}, n FROM (
       SELECT * FROM (${query}) counted (n, v) WHERE v IS NOT NULL ORDER BY n DESC, v LIMIT ${most}) ORDER BY n DESC, v`,
  );
  return rows.map(([value, count]) => ({ value: value ?? '', count: Number(count) }));
}

async function medianOf(
  name: string,
  type: Type,
  given: number,
  { table, connection }: Counts,
): Promise<ColumnProfile['median']> {
  const reaching = (place: number): string => writeText(`min(c1) FILTER (so_far >= ${place})`, type);
  const [[low, high] = []] = await connection.rows(
    `SELECT ${reaching(Math.ceil(given / 2))}, ${reaching(Math.floor(given / 2) + 1)} FROM (
       SELECT c1, sum(c0) OVER (ORDER BY c1 ROWS UNBOUNDED PRECEDING) AS so_far FROM ${table} WHERE c1 IS NOT NULL)`,
  );
  const [from, to, columns] = [low ?? '', high ?? '', [name]];
  if (from === to || !isNumber(type)) return { value: from, figure: { kind: 'value', columns, text: from } };
  return { value: meanOf(from, to, type), figure: { kind: 'range', columns, from, to } };
}

/** It has one more decimal where it needs that. */
function meanOf(a: string, b: string, type: Type): string {
  if (type.kind === 'double') return String(Number(a) / 2 + Number(b) / 2);
  const sum = BigInt(a.replace('.', '')) + BigInt(b.replace('.', ''));
  const [units, scale] = sum % 2n === 0n ? [sum / 2n, scaleOf(type)] : [sum * 5n, scaleOf(type) + 1];
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  return (units < 0n ? '-' : '') + (scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}
