import type { Column } from '../algebra/column';
import type { Load } from '../algebra/dataflow';
import type { Relation, SqlScan, TableScan } from '../algebra/relation';
import type { Scalar, Value } from '../algebra/scalar';
import type { StoredTable } from '../algebra/stored';
import type { Phases } from './phases';
import type { ServerDialect } from '../sql/servers/dialect';
import type { Operand } from '../sql/servers/operand';
import type { Reading } from '../sql/servers/stored-values';

/** A database server, as far as the planner has to know it. The datastores of one login on one server share it. */
export interface Host {
  /** That of its first datastore. */
  readonly name: string;
  readonly dialect: ServerDialect;
  /** A free name for a scratch table. */
  scratchName(): string;
}

export interface Source {
  readonly host: Host;
  /** A table's name or a query in brackets. Left out for changes, and for a query that can only be run as it is. */
  readonly from?: string;
  readonly stored: Pick<StoredTable, 'columns'>;
  /** Set where its columns are taken to be of just their declared types. */
  readonly isDeclared?: boolean;
  /** See `Block`. */
  readonly reads: string;
}

/**
 * How much is pushed: `all` that keeps its meaning; just `comparisons`, which cannot fail, once a server has refused more;
 * or `nothing` but the lists of columns.
 */
export type Pushing = 'all' | 'comparisons' | 'nothing';

export interface Whereabouts {
  readonly pushing: Pushing;
  /** Undefined for what DuckDB reads itself. */
  sourceOf(node: TableScan | SqlScan): Source | undefined;
  hostOf(datastore: string): Host | undefined;
  /** Whether scratch tables may be made there. */
  canHold(host: Host): boolean;
  /** Whether DuckDB has the node's rows already. */
  isComputed(node: Relation): boolean;
  /** The value of an expression that reads no column, or undefined where it is not known. */
  valueOf(scalar: Scalar): Value | undefined;
  readonly phases?: Phases;
  /** How many rows are enough of the sources that need not be read whole. */
  readonly heads?: ReadonlyMap<Relation, number>;
}

/** What runs on which server. All else runs in DuckDB. */
export interface Placement {
  /** In the order in which they have to be done. */
  readonly errands: readonly Errand[];
  readonly loads: ReadonlyMap<Load, PushedLoad>;
  readonly hosts: ReadonlyMap<Relation, Host>;
  /** Why a node stays behind although an input of it is on a server, as a clause. */
  readonly reasons: ReadonlyMap<Relation | Load, string>;
  /** The nodes that DuckDB sees only some rows of, since a later condition is tried on the server. */
  readonly thinned: ReadonlySet<Relation>;
}

export type Errand = { readonly node: Relation; readonly host: Host } & (
  | {
      /** Brings the node's rows to DuckDB. */
      readonly kind: 'fetch';
      readonly sql: string;
      readonly fields: readonly Field[];
      /** Whether it does no more than read columns. */
      readonly isPlain: boolean;
      readonly head?: number;
    }
  /** Runs a user's query as it is, or reads a table's changes, and brings the rows to DuckDB. */
  | { readonly kind: 'query'; readonly node: SqlScan | TableScan }
  /** Computes rows once that are read several times. */
  | { readonly kind: 'hold'; readonly table: string; readonly sql: string }
  /** Brings the rows of the node's input to the server. The table has their number `n`, and then `c0`, `c1` and so on. */
  | { readonly kind: 'transfer'; readonly table: string; readonly columns: readonly Column[] }
);

export interface Field {
  readonly column: Column;
  /** Set where it comes as it is stored. */
  readonly reading?: Reading;
}

/** A load whose rows never leave their server. */
export interface PushedLoad {
  readonly host: Host;
  readonly reads: readonly string[];
  /** The query for its rows. `shape` is given a value for each of the load's columns. */
  select(shape: (values: readonly Operand[]) => string[]): string;
  /** The query for their numbers and their values. */
  readonly numbered: string;
}

export const NOTHING_PLACED: Placement = {
  errands: [],
  loads: new Map(),
  hosts: new Map(),
  reasons: new Map(),
  thinned: new Set(),
};

/** The nodes whose rows come to DuckDB. */
export function fetchedIn({ errands }: Placement): Set<Relation> {
  return new Set(errands.flatMap(({ kind, node }) => (kind === 'fetch' || kind === 'query' ? [node] : [])));
}
