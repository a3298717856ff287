import type { SaxesTag } from 'saxes';
import { columnOfCell, MOST_SHEET_COLUMNS } from '../../algebra/cells';
import { localName } from '../../algebra/xml-text';
import type { DataFile } from '../files/connector';
import { fault } from '../files/faults';
import { PLAIN_TEXT } from '../xml/shortcut';
import type { PartHandler } from './archive';
import { numberCell, unescapedCell, type Cell, type NumberStyle } from './cells';
import type { SharedStrings } from './shared-strings';

/** A row's cells by their columns, with holes where they are empty. Rows count from 1. */
export type RowVisitor = (cells: readonly (Cell | undefined)[], number: number) => void;

const TEXT = `<t(?: xml:space="preserve")?>(${PLAIN_TEXT})</t>`;
const USUAL_STRING = new RegExp(String.raw`\s*<si>${TEXT}</si>`, 'y');
const USUAL_ROW = /\s*<row r="(\d+)"(?: [\w:]+="[^"<&]*")*>/y;
const USUAL_CELL = new RegExp(
  String.raw`<c r="([A-Z]{1,3})\d+"(?: s="(\d+)")?(?: t="(\w+)")?(?:/>|>(?:<v>(${PLAIN_TEXT})</v>|<is>${TEXT}</is>)</c>)`,
  'y',
);

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Gathers a value from its runs of text. Those that only say how it is pronounced are left out. */
class ValueText {
  /** Undefined while there is none. */
  value?: string;
  private isOpen = false;
  private isPhonetic = false;

  open(name: string): void {
    this.isPhonetic ||= name === 'rPh';
    this.isOpen = (name === 'v' || name === 't') && !this.isPhonetic;
    if (this.isOpen) this.value ??= '';
  }

  add(text: string): void {
    if (this.isOpen) this.value += text;
  }

  close(name: string): void {
    this.isOpen = false;
    if (name === 'rPh') this.isPhonetic = false;
  }

  take(): string | undefined {
    const { value } = this;
    this.value = undefined;
    return value;
  }
}

export function stringsHandler(strings: SharedStrings): PartHandler {
  const value = new ValueText();
  return {
    item: 'si',
    take(text, at) {
      const [whole, own = ''] = matchAt(USUAL_STRING, text, at) ?? [];
      if (whole) strings.add(unescapedCell(own));
      return whole ? at + whole.length : -1;
    },
    open: ({ name }) => value.open(localName(name)),
    text: (text) => value.add(text),
    close({ name }) {
      value.close(localName(name));
      if (localName(name) === 'si') strings.add(unescapedCell(value.take() ?? ''));
    },
  };
}

interface Book {
  readonly file: DataFile;
  readonly strings: SharedStrings;
  readonly styles: readonly NumberStyle[];
  readonly startsIn1904: boolean;
}

export class SheetHandler implements PartHandler {
  readonly item = 'row';
  private readonly value = new ValueText();
  private cells: (Cell | undefined)[] = [];
  private row = 0;
  private column = -1;
  private hasFormula = false;

  constructor(
    private readonly book: Book,
    private readonly visit: RowVisitor,
  ) {}

  take(text: string, start: number): number {
    const row = matchAt(USUAL_ROW, text, start);
    if (!row) return -1;
    const cells: (Cell | undefined)[] = [];
    let at = start + row[0].length;
    this.hasFormula = false;
    for (let cell; (cell = matchAt(USUAL_CELL, text, at)); at += cell[0].length) {
      const column = columnOfCell(cell[1] ?? '');
      if (column >= MOST_SHEET_COLUMNS) return -1;
      cells[column] = this.cellOf(cell[3], cell[2], cell[4] ?? cell[5], Number(row[1]));
    }
    if (!text.startsWith('</row>', at)) return -1;
    this.visit(cells, (this.row = Number(row[1])));
    return at + '</row>'.length;
  }

  open(tag: SaxesTag): void {
    const [name, place] = [localName(tag.name), tag.attributes.r as string | undefined];
    if (name === 'c') [this.column, this.hasFormula] = [place ? columnOfCell(place) : this.column + 1, false];
    else if (name === 'row') [this.row, this.column, this.cells] = [Number(place) || this.row + 1, -1, []];
    else if (name === 'f') this.hasFormula = true;
    else this.value.open(name);
  }

  text(text: string): void {
    this.value.add(text);
  }

  close(tag: SaxesTag): void {
    const [name, { t: type, s: style }] = [localName(tag.name), tag.attributes as Record<string, string | undefined>];
    if (name === 'row') this.visit(this.cells, this.row);
    else if (name !== 'c') this.value.close(name);
    else if (this.column >= 0 && this.column < MOST_SHEET_COLUMNS)
      this.cells[this.column] = this.cellOf(type, style, this.value.take(), this.row);
    else throw fault(this.book.file, this.row, 'A cell lies outside the sheet, so the workbook is damaged.');
  }

  private cellOf(
    type: string | undefined,
    style: string | undefined,
    text: string | undefined,
    row: number,
  ): Cell | undefined {
    const { strings, styles, startsIn1904, file } = this.book;
    if (text === undefined || (text === '' && type !== 'str' && type !== 'inlineStr'))
      return this.hasFormula ? { kind: 'formula', text: '' } : undefined;
    switch (type) {
      case 's': {
        const shared = strings.at(Number(text));
        if (shared === undefined)
          throw fault(file, row, 'A cell names a text that is missing, so the workbook is damaged.');
        return { kind: 'text', text: shared };
      }
      case 'str':
        return { kind: 'text', text: unescapedCell(text), isComputed: true };
      case 'inlineStr':
        return { kind: 'text', text: unescapedCell(text) };
      case 'b':
        return { kind: 'boolean', text: String(text === '1' || text === 'true') };
      case 'e':
        return { kind: 'error', text };
      case 'd':
        return { kind: 'moment', text };
      default:
        return numberCell(text, styles[Number(style ?? 0)] ?? 'number', startsIn1904);
    }
  }
}
