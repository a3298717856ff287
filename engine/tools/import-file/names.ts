import { freeName } from '../../editor/changes';
import { nameKey } from '../../syntax/names';
import type { ProposedColumn } from './types';

/** Gives each column a name that needs no quotes and that no other has. One that changes keeps its own as its `header`. */
export function withUsableNames(columns: readonly ProposedColumn[]): ProposedColumn[] {
  const taken = new Set<string>();
  return columns.map((column) => {
    const plain = column.name
      .replace(/[^\p{L}\p{N}_]+/gu, '_')
      .replace(/^_+(?=.)/, (start) => (column.name.startsWith('_') ? start : ''))
      .replace(/^(?=\d|$)/, '_');
    const name = freeName(plain, (each) => taken.has(nameKey(each)));
    taken.add(nameKey(name));
    return name === column.name
      ? column
      : { ...column, name, keys: { ...column.keys, header: column.keys?.header ?? column.name } };
  });
}
