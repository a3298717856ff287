import type { SaxesTag } from 'saxes';
import { columnOfCell, MOST_SHEET_COLUMNS } from '../../algebra/cells';
import { localName } from '../../algebra/xml-text';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile } from '../files/connector';
import { fault } from '../files/faults';
import type { ByteWatcher } from '../files/text-reader';
import { childrenNamed, type XmlElement, type XmlHandler } from '../xml/parser';
import { Archive, type Relationship } from './archive';
import { builtInStyle, numberCell, styleOfCode, unescapedCell, type Cell, type NumberStyle } from './cells';
import { SharedStrings } from './shared-strings';

export interface Sheet {
  readonly name: string;
  readonly part: string;
  readonly isHidden: boolean;
}

/** A row's cells by their columns, with holes where they are empty. Rows count from 1. */
export type RowVisitor = (cells: readonly (Cell | undefined)[], number: number) => void;

export class Workbook {
  readonly sheets: readonly Sheet[];

  private constructor(
    private readonly archive: Archive,
    private readonly root: XmlElement,
    private readonly related: readonly Relationship[],
  ) {
    this.sheets = childrenNamed(childrenNamed(root, 'sheets')[0], 'sheet').flatMap(({ attributes }) => {
      const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
      const part = related.find((each) => each.id === id && each.type === 'worksheet')?.part;
      return part
        ? [{ name: unescapedCell(attributes.name ?? ''), part, isHidden: /hidden/i.test(attributes.state ?? '') }]
        : [];
    });
  }

  static use<T>(file: DataFile, work: (workbook: Workbook) => Promise<T>, onBytes?: ByteWatcher): Promise<T> {
    const open = async (archive: Archive): Promise<T> => {
      const part =
        (await archive.relationships('')).find(({ type }) => type === 'officeDocument')?.part ?? 'xl/workbook.xml';
      if (part.endsWith('.bin')) throw fault(file, undefined, 'It is a binary .xlsb workbook. Save it as .xlsx.');
      return work(new Workbook(archive, await archive.tree(part), await archive.relationships(part)));
    };
    return Archive.use(file, open, onBytes);
  }

  /** By its name, or else by its number from 1. */
  sheet(wanted: string | undefined): Sheet {
    const { sheets } = this;
    const shown = sheets.filter(({ isHidden }) => !isHidden);
    const found =
      wanted === undefined
        ? shown[0]
        : (findNamed(sheets, wanted) ?? sheets.find(({ name }) => name.trim() === wanted) ?? shown[Number(wanted) - 1]);
    if (found) return found;
    throw fault(
      this.archive.file,
      undefined,
      `It has no sheet${wanted === undefined ? '' : ` '${wanted}'`}.${suggestion(wanted ?? '', namesOf(sheets))}`,
    );
  }

  async forEachRow(
    sheet: Sheet,
    visit: RowVisitor,
    isWanted: () => boolean,
    bench: Pick<Workbench, 'scratchFile'>,
  ): Promise<void> {
    const strings = new SharedStrings(() => bench.scratchFile());
    try {
      const part = this.partOf('sharedStrings');
      if (part) await this.archive.parse(part, stringsHandler(strings));
      const startsIn1904 = /^(1|true)$/.test(childrenNamed(this.root, 'workbookPr')[0]?.attributes.date1904 ?? '');
      const handler = new SheetHandler(
        { strings, styles: await this.styles(), startsIn1904, file: this.archive.file },
        visit,
      );
      await this.archive.parse(sheet.part, handler, isWanted);
    } finally {
      strings.close();
    }
  }

  private partOf(type: string): string | undefined {
    return this.related.find((each) => each.type === type)?.part;
  }

  private async styles(): Promise<NumberStyle[]> {
    const part = this.partOf('styles');
    const root = part === undefined ? undefined : await this.archive.tree(part);
    const listed = (list: string, item: string): XmlElement[] => childrenNamed(childrenNamed(root, list)[0], item);
    const codes = new Map(
      listed('numFmts', 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
    );
    return listed('cellXfs', 'xf').map(({ attributes: { numFmtId } }) => {
      const code = codes.get(numFmtId);
      return code === undefined ? builtInStyle(Number(numFmtId)) : styleOfCode(code);
    });
  }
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

function stringsHandler(strings: SharedStrings): XmlHandler {
  const value = new ValueText();
  return {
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

class SheetHandler implements XmlHandler {
  private readonly value = new ValueText();
  private cells: (Cell | undefined)[] = [];
  private row = 0;
  private column = -1;
  private hasFormula = false;

  constructor(
    private readonly book: Book,
    private readonly visit: RowVisitor,
  ) {}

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
    const name = localName(tag.name);
    if (name === 'row') this.visit(this.cells, this.row);
    else if (name !== 'c') this.value.close(name);
    else if (this.column >= 0 && this.column < MOST_SHEET_COLUMNS)
      this.cells[this.column] = this.cellOf(tag.attributes, this.value.take());
    else throw fault(this.book.file, this.row, 'A cell lies outside the sheet, so the workbook is damaged.');
  }

  private cellOf({ t: type, s: style }: SaxesTag['attributes'], text: string | undefined): Cell | undefined {
    const { strings, styles, startsIn1904, file } = this.book;
    if (text === undefined || (text === '' && type !== 'str' && type !== 'inlineStr'))
      return this.hasFormula ? { kind: 'formula', text: '' } : undefined;
    switch (type) {
      case 's': {
        const shared = strings.at(Number(text));
        if (shared === undefined)
          throw fault(file, this.row, 'A cell names a text that is missing, so the workbook is damaged.');
        return { kind: 'text', text: shared };
      }
      case 'str':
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
