import { findNamed, namesOf, suggestion } from '../../syntax/names';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile } from '../files/connector';
import { fault } from '../files/faults';
import type { ByteWatcher } from '../files/text-reader';
import { childrenNamed, type XmlElement } from '../xml/parser';
import { Archive, type Relationship } from './archive';
import { builtInStyle, styleOfCode, unescapedCell, type NumberStyle } from './cells';
import { SheetHandler, stringsHandler, type RowVisitor } from './handlers';
import { SharedStrings } from './shared-strings';

export interface Sheet {
  readonly name: string;
  readonly part: string;
  readonly isHidden: boolean;
}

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
