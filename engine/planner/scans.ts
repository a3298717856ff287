import type { Column } from '../algebra/column';
import { Failure } from '../algebra/failure';
import type { Relation, Series, SqlScan, TableScan } from '../algebra/relation';
import { tableName, type Table } from '../algebra/storage';
import { BIGINT, typeName } from '../algebra/types';
import { nested, type Block, type Slot } from '../sql/servers/block';
import type { ServerDialect } from '../sql/servers/dialect';
import { findNamed, namesOf } from '../syntax/names';
import type { Host, Source } from './placement';

/** The block that reads these columns of a source. */
export function scanBlock(
  node: TableScan | SqlScan,
  { from, stored, reads, isDeclared }: Source,
  wanted: ReadonlySet<Column>,
  alias: string,
  dialect: ServerDialect,
): Block {
  const slots = new Map<Column, Slot>();
  for (const [at, declared] of (node.kind === 'table' ? node.table.columns : node.declared).entries()) {
    const own = node.columns[at];
    if (!own || !wanted.has(own)) continue;
    const column =
      stored.columns.find(({ name }) => name === declared.name) ?? findNamed(stored.columns, declared.name);
    const refuse = (message: string): Failure => new Failure('database', message).at(node.site);
    if (!column)
      throw refuse(
        `The query has no column '${declared.name}', only ${namesOf(stored.columns).join(', ')}. Name it with AS.`,
      );
    const what =
      node.kind === 'table' ? `${tableName(node.table)}.${column.name}` : `The query's column ${column.name}`;
    const type = isDeclared ? { type: declared.type } : dialect.storedType(column, declared.type);
    if (!type)
      throw refuse(`${what} has the type ${column.sqlType}, which Rowline cannot read. Convert it in a SQL source.`);
    const reading = { column, stored: type, declared, what };
    slots.set(own, {
      sql: `${alias}.${dialect.identifier(column.name)}`,
      type: own.type,
      isGiven: column.isRequired,
      reading,
    });
  }
  return { from: `${from} ${alias}`, aliases: [alias], where: [], slots, order: [], reads: [reads] };
}

/** The block that reads transferred rows. */
export function transferBlock(table: string, columns: readonly Column[], alias: string): Block {
  return {
    from: `${table} ${alias}`,
    aliases: [alias],
    where: [],
    slots: new Map(columns.map((column, at) => [column, { sql: `${alias}.c${at}`, type: column.type }])),
    order: [{ slot: { sql: `${alias}.n`, type: BIGINT, isGiven: true }, descending: false }],
    isNumbered: true,
    reads: [],
  };
}

/** What a server sends for a column. DuckDB then checks a stored value, and can name one that does not fit. */
export function fetchedValue({ sql, reading }: Slot): string {
  if (!reading) return sql;
  const { stored, declared } = reading;
  if (declared.isRounded && stored.read) return stored.read(sql);
  return stored.fetched?.(sql) ?? (stored.misfit ? undefined : stored.read?.(sql)) ?? sql;
}

/** A source that has the table's declared columns, just as the file declares them. */
export function declaredSource(table: Table, host: Host, from: string): Source {
  const columns = table.columns.map(({ name, type, nullable }) => ({
    name,
    sqlType: typeName(type),
    isRequired: !nullable,
  }));
  return { host, from, stored: { columns }, reads: tableName(table), isDeclared: true };
}

/** For a table that is missing, and may be made. */
export function emptySource(table: Table, host: Host): Source {
  const { dialect } = host;
  const values = table.columns.map(({ name, type }) => `${dialect.literal(null, type)} AS ${dialect.identifier(name)}`);
  return declaredSource(table, host, nested(`SELECT ${values.join(', ')} FROM (SELECT 0 AS n) one WHERE 1 = 0`));
}

const LONGEST_SERIES = 200;

/** Whether its rows come from counting a little, and so can be made on every server. */
export function isPortable(node: Relation): boolean {
  if (node.kind === 'series') return lengthOf(node) > 0 && lengthOf(node) <= LONGEST_SERIES;
  return ['projection', 'window', 'sort'].includes(node.kind) && node.inputs.every(isPortable);
}

function lengthOf({ count }: Series): number {
  return count.kind === 'literal' ? Number(count.value) : NaN;
}

export function seriesBlock(node: Series, alias: string, dialect: ServerDialect): Block {
  const [column] = node.columns;
  const rows = Array.from(
    { length: lengthOf(node) },
    (_, at) => `SELECT ${dialect.cast(String(at), column.type)} AS n`,
  );
  const slot = { sql: `${alias}.n`, type: column.type, isGiven: true };
  return {
    from: `(${rows.join(' UNION ALL ')}) ${alias}`,
    aliases: [alias],
    where: [],
    slots: new Map([[column, slot]]),
    order: [{ slot, descending: false }],
    isNumbered: true,
    reads: [],
  };
}
