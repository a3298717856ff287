import type { Relation, Site } from './relation';
import type { Scalar } from './scalar';
import type { Format, Table } from './storage';

/** The rows that leave a step by one output, or that enter a target. Its name is `Step` or `Step.output`. */
export interface Link {
  readonly name: string;
  readonly relation: Relation;
}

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
  readonly mode: 'apply' | 'replace' | 'recreate';
}

export interface FileLoad extends AnyLoad {
  readonly kind: 'file';
  readonly path: Scalar;
  /** Left out, the file's extension decides. */
  readonly format?: Format;
  readonly mode: 'replace' | 'append';
}

/** A compiled dataflow. */
export interface Flow {
  readonly links: readonly Link[];
  readonly loads: readonly Load[];
}
