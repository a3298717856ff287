import { columnLetters, WHOLE_SHEET } from '../../algebra/cells';
import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { CSV, type Format } from '../../algebra/storage';
import { fieldText } from '../delimited/quoting';
import type { DataFile } from '../files/connector';
import { findHeader, HEADER_WITHIN_LINES, headerKey, onOneLine, positionsIn, type Candidate } from '../files/header';
import type { Parser } from '../files/parsed-rows';
import { textUnlessNull, type ParsedRow } from '../files/texts';
import { KEPT_DIGITS, masked, shownNumber, type Cell } from './cells';
import type { RowVisitor } from './handlers';
import { Workbook } from './workbook';

type Cells = readonly (Cell | undefined)[];

export const parseSheet: Parser = (file, format, sink, bench) => {
  const read = async (workbook: Workbook): Promise<void> => {
    const sheet = workbook.sheet(format.sheet);
    const { left, bottom } = format.range ?? WHOLE_SHEET;
    const header = new Header({ ...file, name: `${file.name}, sheet ${sheet.name}` }, format);
    let last = 0;
    const visit = withinRange(format, (cells, number) => {
      if (header.positions) sink.add(rowOf(cells, number, header.positions, left, format, sink.wantsText));
      else header.offer(cells, number);
    });
    await workbook.forEachRow(
      sheet,
      (cells, number) => visit(cells, (last = number)),
      () => sink.wantsMore() && last <= bottom,
      bench,
    );
    if (!header.positions) header.settle();
  };
  return Workbook.use(file, read, sink.onBytes);
};

/** Visits the part of each row that the format means, unless it is empty. */
export function withinRange(
  { range = WHOLE_SHEET, skipRows }: Pick<Format, 'range' | 'skipRows'>,
  visit: RowVisitor,
): RowVisitor {
  return (all, number) => {
    const cells = range === WHOLE_SHEET ? all : all.slice(range.left, range.right + 1);
    if (number >= range.top + skipRows && number <= range.bottom && cells.some(isFilled)) visit(cells, number);
  };
}

export function isFilled(cell: Cell | undefined): cell is Cell {
  return cell !== undefined && (cell.kind !== 'text' || cell.text.trim() !== '');
}

class Header {
  /** For each column of the format, which cell it is. Undefined while that is not known. */
  positions?: readonly number[];
  private readonly candidates: Candidate[] = [];

  constructor(
    private readonly file: DataFile,
    private readonly format: Format,
  ) {
    if (!format.header) this.positions = format.columns.map((_, at) => at);
  }

  offer(cells: Cells, line: number): void {
    const names = Array.from(cells.slice(0, cells.findLastIndex(isFilled) + 1), (cell) => onOneLine(cell?.text ?? ''));
    this.candidates.push({ names, line, delimiter: ', ' });
    if (!positionsIn(names, this.format).includes(-1) || this.candidates.length === HEADER_WITHIN_LINES) this.settle();
  }

  settle(): void {
    const width = this.candidates.at(-1)?.names.length ?? 0;
    const padded = this.candidates.map((each) => ({
      ...each,
      names: Array.from({ length: Math.max(width, each.names.length) }, (_, at) => each.names[at] ?? ''),
    }));
    this.positions = findHeader(padded, this.format, this.file).positions;
  }
}

function rowOf(
  cells: Cells,
  line: number,
  positions: readonly number[],
  left: number,
  format: Format,
  wantsText: boolean,
): ParsedRow {
  const { columns } = format;
  const problems: string[] = [];
  const values = columns.map((column, at) => {
    const position = positions[at] ?? 0;
    const cell = cells[position];
    const text = cell ? textOf(cell, column, format) : null;
    if (text === undefined)
      problems.push(`${column.name}: cell ${columnLetters(left + position)}${line} ${whyNoValue(cell)}`);
    return text ?? null;
  });
  if (
    format.header &&
    columns.length > 1 &&
    columns.every((column, at) => headerKey(cells[positions[at] ?? 0]?.text ?? '') === headerKey(nameInFile(column)))
  )
    problems.push("the header stands here again. If another table starts, end the 'range' above it");
  const surplus = format.header ? -1 : cells.findLastIndex(isFilled);
  if (surplus >= columns.length)
    problems.push(
      `cell ${columnLetters(left + surplus)}${line} is beyond the last column. If it is no part of the row, set 'range'`,
    );
  return {
    line,
    values,
    problem: problems.length > 0 ? problems.join('; ') : undefined,
    text: wantsText ? Array.from(cells, (cell) => (cell ? fieldText(cell.text, CSV) : '')).join() : undefined,
  };
}

/** Undefined where the cell has no value that can be trusted. */
function textOf(
  { kind, text, mask, isComputed }: Cell,
  { type }: DeclaredColumn,
  format: Format,
): string | null | undefined {
  if (kind === 'formula' || kind === 'error') return text !== '' && text === format.nullText ? null : undefined;
  // A formula cannot leave its cell empty, and gives "" for that.
  if (text === '' && !isComputed && type.kind === 'varchar') return '';
  if (kind !== 'number') return textUnlessNull(text, type, format);
  const shown = type.kind === 'double' ? text : shownNumber(text);
  if (shown === undefined || shown === format.nullText) return shown && null;
  if (type.kind === 'varchar') return masked(shown, mask);
  return format.spelling.decimal === ',' ? shown.replace('.', ',') : shown;
}

function whyNoValue(cell: Cell | undefined): string {
  if (cell?.kind === 'error') return `has the error ${cell.text}`;
  if (cell?.kind === 'formula')
    return 'has a formula without a stored value. Open the workbook in a spreadsheet, and save it';
  return `has a number of over ${KEPT_DIGITS} digits, which Excel does not keep. Enter such numbers as text`;
}
