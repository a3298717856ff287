import type { Column } from './column';
import type { Command } from './program';
import type { Refusals, Relation, Site } from './relation';
import type { Scalar } from './scalar';
import type { Format, Table } from './storage';

/** The rows that leave a step by one output, or that enter a target. Its name is `Step` or `Step.output`. */
export interface Link {
  readonly name: string;
  readonly relation: Relation;
  /** Where rows may be inserts, updates or deletes: the same rows after a column that says which. */
  readonly withOperation?: () => Relation;
  /** Set where rows are turned away here: `unread` if no step takes them, `rejects` if one does and they are bad. */
  readonly leak?: 'unread' | 'rejects';
}

export const OPERATIONS = ['normal', 'insert', 'update', 'delete'] as const;
export type Operation = (typeof OPERATIONS)[number];

export type Load = TableLoad | FileLoad;

interface AnyLoad {
  readonly step: string;
  /** Its columns have the names and types of the table's or the file's. */
  readonly rows: Relation;
  readonly site: Site;
}

export interface TableLoad extends AnyLoad {
  readonly kind: 'table';
  readonly table: Table;
  /** A `view` stores the query for its rows, which are never computed. Its dataflow has no load of another kind. */
  readonly mode: 'apply' | 'upsert' | 'replace' | 'recreate' | 'view';
  /** Left out where every row is inserted. */
  readonly changes?: Changes;
  /** SQL to run in the load's transaction. */
  readonly before?: UserSql;
  readonly after?: UserSql;
  /** Set where it gives up all-or-nothing, and commits after so many rows. */
  readonly commitEvery?: number;
  /** Set where a row that the database refuses does not fail the load. */
  readonly rejects?: Rejection;
}

export interface Rejection {
  /** The rows that the load's are taken from one by one. They have to be computed just once, since they are numbered. */
  readonly offered: Relation;
  /** They are numbered from 1, in the order of the load's rows. */
  readonly refusals: Refusals;
}

export interface Changes {
  /** The columns that find a row's stored row. */
  readonly keys: readonly Column[];
  /** The columns that an update changes. */
  readonly updated: readonly Column[];
  /** Whether those that cannot change have been left out of them. */
  readonly isNarrowed: boolean;
  /** The last column of the load's rows, which the table lacks. */
  readonly operation: Column;
  /** Those that a row may have. */
  readonly operations: readonly Operation[];
}

export interface UserSql {
  readonly text: Scalar;
  readonly site: Site;
}

export interface FileLoad extends AnyLoad {
  readonly kind: 'file';
  readonly path: Scalar;
  /** Left out, the file's extension decides. */
  readonly format?: Format;
  readonly mode: 'replace' | 'append';
  /** Set where the rows are a service's reply. It then has no path. */
  readonly isReply?: boolean;
}

/** A compiled dataflow. */
export interface Flow {
  readonly links: readonly Link[];
  readonly loads: readonly Load[];
  readonly samples: readonly Sample[];
  readonly validations: readonly Validation[];
  readonly audit: Audit;
}

/** Rows for the log, each as one text. */
export interface Sample {
  readonly link: string;
  readonly lines: Relation;
}

/** The rules of a validation step, whose failures a run's history counts. */
export interface Validation {
  readonly step: string;
  /** All rows, with what the rules' conditions read. */
  readonly rows: Relation;
  readonly columns: readonly Column[];
  readonly rules: readonly { readonly name: string; readonly isBroken: Scalar; readonly reads: readonly Column[] }[];
}

export interface Audit {
  /** Each has one row of one column. */
  readonly labels: readonly { readonly name: string; readonly value: Relation }[];
  readonly rules: readonly AuditRule[];
}

export interface AuditRule {
  readonly check: Scalar;
  /** The check as the user wrote it. */
  readonly text: string;
  readonly description?: string;
  readonly onFail: 'fail' | 'warn';
  readonly script?: Command;
  /** The addresses to tell. */
  readonly email?: Scalar;
  readonly site: Site;
}

export function isView(load: Load): load is TableLoad {
  return load.mode === 'view';
}

/** The columns that a load stores. */
export function storedColumnsOf({ rows, changes }: TableLoad): Column[] {
  return rows.columns.filter((column) => column !== changes?.operation);
}
