import type { Rows } from '../../connectors/database';

/** What a tool proposes for a project's files. It writes nothing itself. */
export interface FileChanges {
  /** The whole new text of each file. */
  readonly texts: readonly (readonly [file: string, text: string])[];
  readonly removed?: readonly string[];
  readonly notes: readonly string[];
}

export interface DatabaseTable {
  /** As a dataflow names it. */
  readonly name: string;
  readonly isView: boolean;
  readonly hasFile: boolean;
}

export interface Drift {
  readonly table: string;
  /** A column, `keys` or `foreign_keys`. Empty for the whole table. */
  readonly part: string;
  readonly inFile: string;
  readonly inDatabase: string;
}

export interface Reconciliation extends FileChanges {
  readonly drifts: readonly Drift[];
}

export type ResultColumns = Rows['columns'];
