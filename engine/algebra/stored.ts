import type { Table } from './storage';

export type TableName = Pick<Table, 'schema' | 'name'>;

/** A table or view as the database has it, which need not be as its file declares it. */
export interface StoredTable extends TableName {
  readonly columns: readonly StoredColumn[];
  readonly keys: readonly string[];
  readonly isView: boolean;
  /** Set where a load of it could not be all or nothing: a sentence that says why. */
  readonly whyNoLoad?: string;
  /** Set where a change of it is known to change no other table: by a trigger, a cascade or a partition. */
  readonly isSelfContained?: boolean;
  /** Another table whose foreign key would follow this one if it were renamed. */
  readonly referrer?: string;
}

export interface StoredColumn {
  readonly name: string;
  /** In the database's own words, such as `numeric(9,2)`. */
  readonly sqlType: string;
  readonly isRequired?: boolean;
  /** Set where its text may compare otherwise than by code point. */
  readonly collation?: string;
  readonly ignoresCase?: boolean;
  readonly isIdentity?: boolean;
  readonly isComputed?: boolean;
}

export interface StoredForeignKey {
  readonly columns: readonly string[];
  readonly table: TableName;
  readonly keys: readonly string[];
}
