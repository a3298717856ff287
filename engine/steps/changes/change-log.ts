import type { Column } from '../../algebra/column';
import type { Relation } from '../../algebra/relation';
import type { Table } from '../../algebra/storage';
import type { Stream } from '../../idioms/stream';

/** The changes that a history step turns into versions. All names are those of the table's columns. */
export interface ChangeLog {
  readonly changes: Stream;
  readonly table: Table;
  readonly keys: readonly string[];
  readonly compare: readonly string[];
  readonly generatedKey?: string;
  /** Set where they come from a comparison, and so are at most one for each key: their columns for its open version. */
  readonly compared?: readonly Column[];
  /** The stored versions, open and closed, in new columns. */
  versions(): Relation;
}
