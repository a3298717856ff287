import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import type { ColumnLayout } from '../../algebra/column-layout';
import { widthOfAll } from '../../algebra/record-size';
import type { Format } from '../../algebra/storage';
import { isNumber } from '../../algebra/types';

/** Where a column stands in a line, in characters from 0. */
export interface Slot {
  readonly column: DeclaredColumn;
  readonly skip: number;
  readonly start: number;
  readonly width: number;
  readonly align: NonNullable<ColumnLayout['align']>;
}

export function slotsOf(columns: readonly DeclaredColumn[]): Slot[] {
  let end = 0;
  return columns.map((column) => {
    const { skip = 0, width = 0, align = isNumber(column.type) ? 'right' : 'left' } = column.layout ?? {};
    end += skip + width;
    return { column, skip, start: end - width, width, align };
  });
}

export function lengthOf({ recordLength, columns }: Format): number {
  return recordLength ?? widthOfAll(columns);
}

/** A text that is counted and cut by characters, and not by JavaScript's halves of some. */
export interface Characters {
  readonly length: number;
  slice(start: number, end?: number): string;
}

export function charactersOf(text: string): Characters {
  if (!/[\uD800-\uDBFF]/.test(text)) return text;
  const all = Array.from(text);
  return { length: all.length, slice: (start, end) => all.slice(start, end).join('') };
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - charactersOf(text).length));
}

/** Each name is cut to its column's width. */
export function headerLine(format: Format): string {
  const heads = slotsOf(format.columns).map(
    ({ column, skip, width }) => ' '.repeat(skip) + padded(charactersOf(nameInFile(column)).slice(0, width), width),
  );
  return padded(heads.join(''), lengthOf(format));
}
