import type { Place } from '../syntax/place';
import { sourceColumn, type Column } from './column';
import { columnsIn, columnValue, converted, type Scalar } from './scalar';
import type { Format, Table } from './storage';

/** The closed set of nodes that every step is built from. A node that several others read is one shared object. */
export type Relation = TableScan | FileScan | Series | Filter | Projection | Join | Aggregation | Sort | Limit | Union;

/** Whom to name when a row fails: "step Clean, column name" and its place. */
export interface Site extends Place {
  readonly label: string;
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
}

/** Its columns are the format's, then `fileName` if there is one, then those of `rejects` if there are any. */
export interface FileScan extends Node {
  readonly kind: 'file';
  readonly path: Scalar;
  readonly format: Format;
  readonly fileName?: Column;
  /** Without these a bad row fails the scan. With them it is kept, and `error` is NULL on good rows only. */
  readonly rejects?: { readonly file: Column; readonly line: Column; readonly error: Column; readonly text: Column };
  readonly maxErrors?: number;
}

/** One bigint column that counts from 0. */
export interface Series extends Node {
  readonly kind: 'series';
  readonly columns: readonly [Column];
  readonly count: Scalar;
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
}

export interface Limit extends Unary {
  readonly kind: 'limit';
  readonly count: Scalar;
}

/** All rows of all inputs, whose columns match by position. */
export interface Union extends Node {
  readonly kind: 'union';
}

export function mapping(name: string, value: Scalar, origin: Place): Mapping {
  return { column: { name, type: value.type, origin, derivedFrom: columnsIn(value) }, value };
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

export function filter(input: Relation, condition: Scalar, site: Site): Filter {
  return { kind: 'filter', condition, columns: input.columns, inputs: [input], ordered: input.ordered, site };
}

export function project(input: Relation, mappings: readonly Mapping[], site: Site): Projection {
  const columns = mappings.map(({ column }) => column);
  return { kind: 'projection', mappings, columns, inputs: [input], ordered: input.ordered, site };
}

export function join(kind: JoinKind, inputs: [Relation, Relation], on: Scalar | undefined, site: Site): Join {
  const columns = inputs.flatMap((input) => input.columns);
  return { kind: 'join', join: kind, on, columns, inputs, ordered: false, site };
}

export function aggregate(input: Relation, keys: Mapping[], aggregates: Mapping[], site: Site): Aggregation {
  const columns = [...keys, ...aggregates].map(({ column }) => column);
  return { kind: 'aggregation', keys, aggregates, columns, inputs: [input], ordered: keys.length === 0, site };
}

export function sort(input: Relation, keys: readonly SortKey[], site: Site): Sort {
  return { kind: 'sort', keys, columns: input.columns, inputs: [input], ordered: true, site };
}

export function limit(input: Relation, count: Scalar, site: Site): Limit {
  return { kind: 'limit', count, columns: input.columns, inputs: [input], ordered: input.ordered, site };
}

export function union(first: Relation, others: readonly Relation[], site: Site): Union {
  const inputs = [first, ...others];
  const columns = first.columns.map((column, at) => ({
    ...column,
    derivedFrom: inputs.flatMap((input) => input.columns[at] ?? []),
  }));
  return { kind: 'union', columns, inputs, ordered: false, site };
}
