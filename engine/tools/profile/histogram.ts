import { isInteger, isNumber, isTemporal, type Type } from '../../algebra/types';
import { writeText } from '../../sql/duckdb/write-text';
import type { Counts } from './figures';
import type { ColumnProfile } from './types';

const BARS = 12;

export async function histogramOf(
  name: string,
  type: Type,
  { table, connection }: Counts,
): Promise<ColumnProfile['histogram']> {
  const isText = type.kind === 'varchar';
  if (!isText && !isNumber(type) && !isTemporal(type)) return [];
  const isDate = type.kind === 'date';
  const measure = isText ? 'length(c1)' : isDate ? "c1 - DATE '1970-01-01'" : isNumber(type) ? 'c1' : 'epoch(c1)';
  // Whole numbers get bars of whole widths, or some would hold one value more than others.
  const isWhole = isText || isDate || isInteger(type);
  const width = isWhole ? `ceil((high - low + 1) / ${BARS})` : `nullif(high / ${BARS} - low / ${BARS}, 0)`;
  const shown = (sql: string): string => (isText ? sql : writeText(sql, type));
  const bars = await connection.rows(
    `WITH measured AS (
         SELECT c0, ${isText ? measure : 'c1'} AS shown, CAST(${measure} AS DOUBLE) AS m FROM ${table} WHERE c1 IS NOT NULL),
       extent AS (SELECT low, ${width} AS width FROM (SELECT min(m) AS low, max(m) AS high FROM measured)),
       bars AS (
         SELECT least(${BARS - 1}, coalesce(floor((m / 2 - low / 2) / width * 2), 0)) AS bar,
           sum(c0) AS n, min(shown) AS first, max(shown) AS last
         FROM measured, extent GROUP BY bar)
     SELECT CAST(bar AS INTEGER), n, ${shown('first')}, ${shown('last')} FROM bars ORDER BY bar`,
  );
  return Array.from({ length: Number(bars.at(-1)?.[0]) + 1 }, (_, bar) => {
    const [, count, from, to] = bars.find(([at]) => Number(at) === bar) ?? [];
    if (!from || !to) return { range: '', count: 0 };
    const range = (isText ? 'length ' : '') + (from === to ? from : `${from} to ${to}`);
    return { range, count: Number(count), figure: { kind: isText ? 'length' : 'range', columns: [name], from, to } };
  });
}
