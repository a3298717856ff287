import type { CellRange } from './storage';

export const MOST_SHEET_ROWS = 1_048_576;
export const MOST_SHEET_COLUMNS = 16_384;
export const WHOLE_SHEET: CellRange = { left: 0, top: 1, right: Infinity, bottom: Infinity };

/** The column of a cell such as `AB12`, from 0. */
export function columnOfCell(cell: string): number {
  let column = 0;
  for (let at = 0; cell.charCodeAt(at) >= 65; at++) column = column * 26 + (cell.charCodeAt(at) & 31);
  return column - 1;
}

export function columnLetters(column: number): string {
  return (column < 26 ? '' : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

/** Reads `B3:F100`, `B3:F`, `B:F`, or `B3` for all from there on. */
export function parseRange(written: string): CellRange | undefined {
  const [, first, top = 1, last, bottom = Infinity] =
    /^([a-z]{1,3})([1-9]\d*)?(?::([a-z]{1,3})([1-9]\d*)?)?$/i.exec(written.replace(/[$ ]/g, '')) ?? [];
  if (first === undefined) return undefined;
  const [left, right] = [columnOfCell(first), last ? columnOfCell(last) : Infinity];
  const range = { left, top: Number(top), right, bottom: Number(bottom) };
  return left <= right && range.top <= range.bottom ? range : undefined;
}
