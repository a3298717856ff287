import type { Value } from '../../engine/algebra/scalar';
import type { Type } from '../../engine/algebra/types';
import { printRows } from './rows';

type Cell = string | number | null | undefined;

/** Prints objects as rows with these columns. */
export function printRecords<K extends string>(
  types: Readonly<Record<K, Type>>,
  records: readonly Readonly<Partial<Record<NoInfer<K>, Cell>>>[],
  options: { readonly json?: boolean },
): Promise<void> {
  const names = Object.keys(types) as K[];
  const rows = records.map((record) => names.map((name): Value => record[name]?.toString() ?? null));
  return printRows({ columns: names.map((name) => ({ name, type: types[name] })), batches: [rows] }, options);
}
