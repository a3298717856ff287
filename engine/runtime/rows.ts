import type { Value } from '../algebra/scalar';
import type { Type } from '../algebra/types';

/** A result for people to look at. Each value is the text that the language shows it as. */
export interface Rows {
  readonly columns: readonly { readonly name: string; readonly type: Type }[];
  readonly batches: AsyncIterable<Value[][]> | Iterable<Value[][]>;
}

/** Takes a result while it is still there. */
export type RowsConsumer = (rows: Rows) => Promise<void>;
