import type { Column } from '../../algebra/column';
import type { FileScan } from '../../algebra/relation';
import type { Errors } from '../../planner/leniency';
import type { Station } from '../../planner/stations';
import { prepared } from '../../runtime/prepared';

/** A station's rows in a scratch table, in which a row's number is its `rowid`. Stations may share a table. */
export interface Recorded {
  readonly station: Station;
  readonly table: string;
  /** SQL for each column of the node, each stage variable, each message, and each feed's number that the rows carry. */
  readonly names: ReadonlyMap<Column, string>;
  /** The columns in which a value has failed that the run does not need. */
  readonly errors: Errors;
  /** SQL for the rows' moments, which never fall from one row to the next. */
  readonly moment: string;
  readonly count: number;
  /** False where a failure has cut the rows short. */
  readonly isWhole: boolean;
  /** What read the rows, if they are a file's. */
  readonly scan?: FileScan;
}

/** Row numbers. The end is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** SQL for these columns. A value that has failed fails again, unless its message is asked for too. */
export function valuesIn({ names, errors }: Recorded, columns: readonly Column[]): string[] {
  return columns.map((column) => {
    const [value, error] = [prepared(names, column), errors.get(column)];
    if (!error || columns.includes(error)) return value;
    return `CASE WHEN ${prepared(names, error)} IS NULL THEN ${value} ELSE error(${prepared(names, error)}) END`;
  });
}

/** A query for these columns, the number and the moment. */
export function replayOf(recorded: Recorded, columns: readonly Column[], range?: Range): string {
  const { table, moment } = recorded;
  const values = [...valuesIn(recorded, columns), 'rowid', moment];
  // The limit keeps a later condition from being tried on other rows.
  const cut = range ? ` WHERE rowid >= ${range.start} AND rowid < ${range.end} LIMIT ${range.end - range.start}` : '';
  return `SELECT ${values.join(', ')} FROM ${table}${cut}`;
}

/** Only a station that copies or renames the columns of another can do without a table of its own. */
export function sharing(station: Station, parent: Recorded): Recorded | undefined {
  const { driver, feeds } = station;
  if (!driver || feeds.length > 1 || parent.errors.size > 0) return undefined;
  let names = new Map(parent.names).set(driver.number, 'rowid').set(driver.moment, parent.moment);
  for (const node of driver.path) {
    if (node.kind !== 'projection') return undefined;
    const copied = new Map<Column, string>();
    for (const { column, value } of node.mappings) {
      if (value.kind !== 'column') return undefined;
      copied.set(column, prepared(names, value.column));
    }
    names = copied;
  }
  return { ...parent, station, names, scan: undefined };
}

/** Later than every row that sets another going. */
const AT_THE_END = 2 ** 52;

/** What to select from the station's `rows` to record them. `nameOf` gives a column's name there. */
export function layoutOfTable(
  { node, rows, feeds, driver, stageVariables, errors }: Station,
  nameOf: (column: Column) => string,
): Pick<Recorded, 'names' | 'moment'> & { values: string[]; order: string } {
  const numbers = feeds.map(({ number }) => number).filter((number) => rows.columns.includes(number));
  const columns = [...new Set([...node.columns, ...stageVariables, ...(errors?.values() ?? []), ...numbers])];
  const values = columns.map((column, at) => `${nameOf(column)} AS c${at}`);
  const isShuffled = feeds.some(({ path }) => path.some(shuffles));
  // Rows that have no order of their own are shown in that of the rows that they came from.
  const keys = node.kind === 'aggregation' ? node.keys.map(({ column }) => column) : numbers;
  const isSorted = isShuffled && !node.ordered && keys.length > 0;
  if (driver) {
    const moment = `coalesce(${nameOf(driver.moment)}, ${AT_THE_END})`;
    values.push(`${isShuffled && !isSorted ? `max(${moment}) OVER (ROWS UNBOUNDED PRECEDING)` : moment} AS moment`);
  }
  return {
    names: new Map(columns.map((column, at) => [column, `c${at}`])),
    moment: driver ? 'moment' : 'rowid',
    values,
    order: isSorted ? `ORDER BY ${keys.map((key) => `${nameOf(key)} NULLS LAST`).join(', ')}` : '',
  };
}

function shuffles(node: Station['node']): boolean {
  if (node.kind === 'window') return node.partition.length + node.order.length > 0;
  return !['projection', 'filter', 'limit', 'fold', 'outside'].includes(node.kind);
}
