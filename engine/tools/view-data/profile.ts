import { isInteger, isNumber, isTemporal, type Type } from '../../algebra/types';
import type { Connection } from '../../connectors/duckdb/connection';
import { writeText } from '../../sql/duckdb/write-text';
import type { ColumnProfile, DataColumn } from './types';

const COMMONEST = 5;
const BARS = 12;

/** Exact figures about one column of a table. */
export async function profileOf(
  name: string,
  type: Type,
  table: string,
  connection: Connection,
): Promise<Omit<ColumnProfile, keyof DataColumn>> {
  const given = `(SELECT ${name} AS v FROM ${table} WHERE ${name} IS NOT NULL)`;
  const [[nulls, distinct, smallest = null, largest = null] = []] = await connection.rows(
    `SELECT nulls, n, ${writeText('low', type)}, ${writeText('high', type)} FROM (
       SELECT count(*) - count(${name}) AS nulls, count(DISTINCT ${name}) AS n, min(${name}) AS low, max(${name}) AS high
       FROM ${table})`,
  );
  const commonest = await connection.rows(
    `SELECT ${writeText('v', type)}, n FROM (
       SELECT v, count(*) AS n FROM ${given} GROUP BY v ORDER BY n DESC, v LIMIT ${COMMONEST}) ORDER BY n DESC, v`,
  );
  return {
    nulls: Number(nulls),
    distinct: Number(distinct),
    smallest,
    largest,
    commonest: commonest.map(([value, count]) => ({ value: value ?? '', count: Number(count) })),
    histogram: smallest === null ? [] : await histogramOf(type, given, connection),
  };
}

async function histogramOf(type: Type, given: string, connection: Connection): Promise<ColumnProfile['histogram']> {
  const isText = type.kind === 'varchar';
  if (!isText && !isNumber(type) && !isTemporal(type)) return [];
  const isDate = type.kind === 'date';
  const measure = isText ? 'length(v)' : isDate ? "v - DATE '1970-01-01'" : isNumber(type) ? 'v' : 'epoch(v)';
  // Whole numbers get bars of whole widths, or some would hold one value more than others.
  const isWhole = isText || isDate || isInteger(type);
  const width = isWhole ? `ceil((high - low + 1) / ${BARS})` : `nullif(high / ${BARS} - low / ${BARS}, 0)`;
  const shown = (sql: string): string => (isText ? sql : writeText(sql, type));
  const bars = await connection.rows(
    `WITH measured AS (SELECT ${isText ? measure : 'v'} AS shown, CAST(${measure} AS DOUBLE) AS m FROM ${given}),
       extent AS (SELECT low, ${width} AS width FROM (SELECT min(m) AS low, max(m) AS high FROM measured)),
       bars AS (
         SELECT least(${BARS - 1}, coalesce(floor((m / 2 - low / 2) / width * 2), 0)) AS bar,
           count(*) AS n, min(shown) AS first, max(shown) AS last
         FROM measured, extent GROUP BY bar)
     SELECT CAST(bar AS INTEGER), n, ${shown('first')}, ${shown('last')} FROM bars ORDER BY bar`,
  );
  return Array.from({ length: Number(bars.at(-1)?.[0]) + 1 }, (_, bar) => {
    const [, count = '0', first, last] = bars.find(([at]) => Number(at) === bar) ?? [];
    const range = first === last ? (first ?? '') : `${first} to ${last}`;
    return { range: isText && range ? `length ${range}` : range, count: Number(count) };
  });
}
