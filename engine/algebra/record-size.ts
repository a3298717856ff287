import type { DeclaredColumn } from './column';
import { membersOf } from './nested';

/** The room of a value, or of one item of a list, in a record of fixed positions. */
export function itemWidth({ layout, type }: DeclaredColumn): number {
  return layout?.picture?.bytes ?? layout?.width ?? widthOfAll(membersOf(type));
}

/** The room of these columns side by side, with each list at its longest. */
export function widthOfAll(columns: readonly DeclaredColumn[]): number {
  let [start, end] = [0, 0];
  for (const column of columns) {
    const { skip = 0, occurs = 1, redefines } = column.layout ?? {};
    if (redefines === undefined) start = end + skip;
    end = Math.max(end, start + occurs * itemWidth(column));
  }
  return end;
}
