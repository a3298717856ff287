import type { Place } from '../syntax/place';
import { sourceColumn, type Column, type DeclaredColumn } from './column';
import type { Endpoint } from './endpoint';
import { longestIn, longestOf } from './lengths';
import { membersIn } from './nested';
import { columnsIn, columnValue, converted, type Local, type Scalar } from './scalar';
import type { Format, Table } from './storage';

/** The closed set of nodes that every step is built from. A node that several others read is one shared object. */
export type Relation =
  | TableScan
  | FileScan
  | SqlScan
  | Series
  | Replay
  | Refusals
  | Filter
  | Projection
  | Join
  | Aggregation
  | Window
  | Sort
  | Limit
  | Union
  | Unnest
  | Fold
  | Recursion
  | Checked
  | Transfer
  | Outside;

/** Whom to name when a row fails: "step Clean, column name" and its place. */
export interface Site extends Place {
  readonly label: string;
  /** The step's name in the monitor. */
  readonly step?: string;
  /**
   * For a trace: what becomes of a row that a filter, a join or a limit drops here, or that is grouped. It is given the
   * text at the site. A value is computed on that row or its group, and NULL says nothing.
   */
  readonly ending?: (written: string) => string | Scalar;
}

export function ending(site: Site, says: Site['ending']): Site {
  return { ...site, ending: says };
}

interface Node {
  readonly columns: readonly Column[];
  readonly inputs: readonly Relation[];
  /** Whether its rows come in a defined order, which whatever runs it has to keep. */
  readonly ordered: boolean;
  readonly site: Site;
}

interface Unary extends Node {
  readonly inputs: readonly [Relation];
}

export interface TableScan extends Node {
  readonly kind: 'table';
  readonly table: Table;
  /** Set where its rows are the table's changes. Their sequence and their operation then follow the table's columns. */
  readonly subscription?: string;
}

/** Its columns are the format's, then `fileName` if there is one, then those of `rejects` if there are any. */
export interface FileScan extends Node {
  readonly kind: 'file';
  readonly path: Scalar;
  readonly format: Format;
  /** Set where the path is a URL, whose pages are the files. */
  readonly endpoint?: Endpoint;
  /** Set where a service's request has the rows. Outside a service, the path is that of a sample, or empty. */
  readonly isMessage?: boolean;
  readonly fileName?: Column;
  /** Without these a bad row fails the scan. With them it is kept, and `error` is NULL on good rows only. */
  readonly rejects?: { readonly file: Column; readonly line: Column; readonly error: Column; readonly text: Column };
  readonly maxErrors?: number;
}

/** The rows of a query that a user wrote. */
export interface SqlScan extends Node {
  readonly kind: 'sql';
  readonly datastore: string;
  readonly text: Scalar;
  readonly declared: readonly DeclaredColumn[];
}

/** One bigint column that counts from 0. */
export interface Series extends Node {
  readonly kind: 'series';
  readonly columns: readonly [Column];
  readonly count: Scalar;
}

/** Rows that the debugger has recorded, in their order. */
export interface Replay extends Node {
  readonly kind: 'replay';
}

/** The rows that a database has refused of one load, by their numbers. There are none before that load is done. */
export interface Refusals extends Node {
  readonly kind: 'refusals';
  readonly columns: readonly [position: Column, error: Column];
}

export interface Filter extends Unary {
  readonly kind: 'filter';
  readonly condition: Scalar;
}

export interface Mapping {
  readonly column: Column;
  readonly value: Scalar;
}

export interface Projection extends Unary {
  readonly kind: 'projection';
  readonly mappings: readonly Mapping[];
}

export type JoinKind = 'inner' | 'left' | 'right' | 'full' | 'cross';

/** The two inputs share no column. */
export interface Join extends Node {
  readonly kind: 'join';
  readonly join: JoinKind;
  readonly inputs: readonly [Relation, Relation];
  readonly on?: Scalar;
}

/** Without keys it gives exactly one row. Without aggregates it gives the distinct keys. */
export interface Aggregation extends Unary {
  readonly kind: 'aggregation';
  readonly keys: readonly Mapping[];
  readonly aggregates: readonly Mapping[];
}

export interface SortKey {
  readonly value: Scalar;
  readonly descending: boolean;
}

/** NULL sorts last in both directions. */
export interface Sort extends Unary {
  readonly kind: 'sort';
  readonly keys: readonly SortKey[];
  /** Set where no user asked for it. It is then left out if nothing downstream can tell. */
  readonly incidental?: boolean;
}

/** Adds a column for each function. Without a partition and an order, they follow the input's order and keep it. */
export interface Window extends Unary {
  readonly kind: 'window';
  readonly partition: readonly Scalar[];
  readonly order: readonly SortKey[];
  readonly functions: readonly Mapping[];
}

export interface Limit extends Unary {
  readonly kind: 'limit';
  readonly count: Scalar;
}

/** All rows of all inputs, whose columns match by position. */
export interface Union extends Node {
  readonly kind: 'union';
}

/** Each row once for each item of its list, with the item and its position from 1. Both are NULL for a list without items. */
export interface Unnest extends Unary {
  readonly kind: 'unnest';
  readonly list: Scalar;
}

/** Adds the column `result`: for each row in turn the value of `next`, in which `state` is the previous row's result. */
export interface Fold extends Unary {
  readonly kind: 'fold';
  readonly state: Local;
  readonly initial: Scalar;
  readonly next: Scalar;
  readonly result: Column;
}

/** The first input's rows, and all that come of joining a row so far with the second input. Equal rows count once. */
export interface Recursion extends Node {
  readonly kind: 'recursion';
  readonly inputs: readonly [start: Relation, links: Relation];
  readonly on: Scalar;
  /** A value for each column. */
  readonly next: readonly Scalar[];
  /** Set where the first column is a key. A key's row is then replaced whenever one with a smaller second value comes. */
  readonly keepsLeast?: boolean;
}

/** The first input's rows. The second has to be computed too, because its one column raises an error for a problem. */
export interface Checked extends Node {
  readonly kind: 'checked';
  readonly inputs: readonly [rows: Relation, problems: Relation];
}

/** The same rows, on the server of this datastore. */
export interface Transfer extends Unary {
  readonly kind: 'transfer';
  readonly datastore: string;
}

/** Adds the result of a call that the runtime performs for each `wanted` row. With `error`, its failure is a value. */
export interface Outside extends Unary {
  readonly kind: 'outside';
  readonly call: Extract<Scalar, { kind: 'outside' }>;
  readonly wanted: Scalar;
  readonly result: Column;
  readonly error?: Column;
}

export function mapping(name: string, value: Scalar, origin: Place): Mapping {
  return {
    column: {
      name,
      type: value.type,
      origin,
      derivedFrom: [...columnsIn(value), ...membersIn(value)],
      holds: name === '' ? value : undefined,
      longest: longestOf(value),
      ignoresCase: caselessColumnOf(value) && true,
    },
    value,
  };
}

/** The column that the value is a copy of, if its database ignores letter case. */
export function caselessColumnOf(value: Scalar): Column | undefined {
  if (value.kind === 'conversion' && value.type.kind === 'varchar' && value.args[0])
    return caselessColumnOf(value.args[0]);
  return value.kind === 'column' && value.column.ignoresCase ? value.column : undefined;
}

/** A mapping that stands for a declared column, however its value is computed. */
export function mappingAs(declared: DeclaredColumn, value: Scalar, nulls = sourceColumn(declared).nulls): Mapping {
  const { name, origin, longest } = sourceColumn(declared);
  return { column: { name, type: value.type, origin, derivedFrom: columnsIn(value), nulls, longest }, value };
}

/** The site of one column of a node. */
export function mappingSite({ name, origin }: Column, site: Site): Site {
  const label = `${site.label}, ${name.startsWith('$') ? 'variable' : 'column'} ${name}`;
  return name === '' ? site : { ...site, ...(origin.file === site.file && { span: origin.span }), label };
}

/** Passes a column on as it is. */
export function kept(column: Column): Mapping {
  return { column, value: columnValue(column) };
}

/** Passes a column's values on in a new column, of another type if one is given. */
export function copied(column: Column, type = column.type): Mapping {
  return mapping(column.name, converted(columnValue(column), type), column.origin);
}

export function tableScan(table: Table, site: Site): TableScan {
  return { kind: 'table', table, columns: table.columns.map(sourceColumn), inputs: [], ordered: false, site };
}

export function series(column: Column, count: Scalar, site: Site): Series {
  return { kind: 'series', count, columns: [column], inputs: [], ordered: true, site };
}

export function replay(columns: readonly Column[], site: Site): Replay {
  return { kind: 'replay', columns, inputs: [], ordered: true, site };
}

export function filter(input: Relation, condition: Scalar, site: Site): Filter {
  return { kind: 'filter', condition, columns: input.columns, inputs: [input], ordered: input.ordered, site };
}

export function project(input: Relation, mappings: readonly Mapping[], site: Site): Projection {
  const columns = mappings.map(({ column }) => column);
  return { kind: 'projection', mappings, columns, inputs: [input], ordered: input.ordered, site };
}

export function join(kind: JoinKind, inputs: [Relation, Relation], on: Scalar | undefined, site: Site): Join {
  const columns = inputs[0].columns.concat(inputs[1].columns);
  return { kind: 'join', join: kind, on, columns, inputs, ordered: false, site };
}

export function aggregate(input: Relation, keys: Mapping[], aggregates: Mapping[], site: Site): Aggregation {
  const columns = [...keys, ...aggregates].map(({ column }) => column);
  return { kind: 'aggregation', keys, aggregates, columns, inputs: [input], ordered: keys.length === 0, site };
}

export function window(
  input: Relation,
  over: Pick<Window, 'partition' | 'order'>,
  functions: readonly Mapping[],
  site: Site,
): Window {
  const columns = [...input.columns, ...functions.map(({ column }) => column)];
  const ordered = input.ordered && over.partition.length + over.order.length === 0;
  return {
    kind: 'window',
    partition: over.partition,
    order: over.order,
    functions,
    columns,
    inputs: [input],
    ordered,
    site,
  };
}

export function unnest(input: Relation, list: Scalar, item: Column, position: Column, site: Site): Unnest {
  return {
    kind: 'unnest',
    list,
    columns: [...input.columns, item, position],
    inputs: [input],
    ordered: input.ordered,
    site,
  };
}

export function recursion(start: Relation, links: Relation, on: Scalar, next: Scalar[], site: Site): Recursion {
  return { kind: 'recursion', on, next, columns: start.columns, inputs: [start, links], ordered: false, site };
}

/** The input's columns, and these. */
export function extend(input: Relation, mappings: readonly Mapping[], site: Site): Relation {
  return mappings.length > 0 ? project(input, [...input.columns.map(kept), ...mappings], site) : input;
}

export function sort(input: Relation, keys: readonly SortKey[], site: Site): Sort {
  return { kind: 'sort', keys, columns: input.columns, inputs: [input], ordered: true, site };
}

export function limit(input: Relation, count: Scalar, site: Site): Limit {
  return { kind: 'limit', count, columns: input.columns, inputs: [input], ordered: input.ordered, site };
}

export function union(first: Relation, others: readonly Relation[], site: Site): Union {
  const inputs = [first, ...others];
  const columns = first.columns.map((column, at) => {
    const derivedFrom = inputs.flatMap((input) => input.columns[at] ?? []);
    return { ...column, derivedFrom, longest: Math.max(...derivedFrom.map(longestIn)) };
  });
  return { kind: 'union', columns, inputs, ordered: false, site };
}
