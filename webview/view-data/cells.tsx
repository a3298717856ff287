import type { ReactNode } from 'react';
import type { DataColumn, Page } from '../../engine/tools/view-data/types';

export interface Cell {
  readonly row: number;
  readonly column: number;
}

export interface Block {
  readonly from: Cell;
  readonly to: Cell;
}

const MOST_SHOWN = 500;
const MOST_IN_TIP = 2000;

/** What would not be seen otherwise is marked: NULL, blanks at the ends, and line ends. */
export function CellText({ value }: { value: string | null }): ReactNode {
  if (value === null) return <span className="null">NULL</span>;
  const shown = (value.length > MOST_SHOWN ? `${value.slice(0, MOST_SHOWN)}…` : value).split(/(^ +| +$|\r\n?|\n)/);
  return shown.map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <span key={at} className="muted">
        {part.startsWith(' ') ? '·'.repeat(part.length) : '↵'}
      </span>
    ),
  );
}

export function isIn({ from, to }: Block, { row, column }: Cell): boolean {
  const isBetween = (at: number, a: number, b: number): boolean => Math.min(a, b) <= at && at <= Math.max(a, b);
  return isBetween(row, from.row, to.row) && isBetween(column, from.column, to.column);
}

/** One cell is copied as it is. Several are for a spreadsheet, which must not take text for a formula. */
export function copiedText(
  { columns, rows }: Pick<Page, 'columns' | 'rows'>,
  block: Block,
  withNames: boolean,
): string {
  const { from, to } = block;
  if (!withNames && from.row === to.row && from.column === to.column) return rows[from.row]?.[from.column] ?? '';
  const line = (values: readonly (string | null)[], isNames: boolean): string =>
    columns
      .flatMap((column, at) =>
        isIn(block, { ...from, column: at }) ? [fieldOf(values[at] ?? null, isNames || isText(column))] : [],
      )
      .join('\t');
  const chosen = rows.filter((_, row) => isIn(block, { ...from, row })).map((row) => line(row, false));
  const names = columns.map(({ name }) => name);
  return [...(withNames ? [line(names, true)] : []), ...chosen].join('\n');
}

function isText({ type }: DataColumn): boolean {
  return type.startsWith('varchar');
}

function fieldOf(value: string | null, mayBeFormula: boolean): string {
  if (value === null) return '';
  const guarded = mayBeFormula && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** What a pointer on a cell shows. A nested value gets a line for each of its own. */
export function fullText(value: string, { type }: DataColumn): string {
  let depth = 0;
  const indented = (token: string): string => {
    if (token.length > 1 || token === ':') return token === ':' ? ': ' : token;
    const lineAt = (change: number): string => `\n${'    '.repeat((depth += change))}`;
    return token === ',' ? token + lineAt(0) : token === '{' || token === '[' ? token + lineAt(1) : lineAt(-1) + token;
  };
  return (
    /^(row|list)\(/.test(type) && /^[[{]/.test(value)
      ? value.replace(/"(?:[^"\\]|\\.)*"|\[\]|[[\]{},:]/g, indented)
      : value
  ).slice(0, MOST_IN_TIP);
}
