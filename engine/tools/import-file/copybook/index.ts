import { parsePicture } from '../../../algebra/picture';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { freeName } from '../../../editor/changes';
import { sameName, suggestion } from '../../../syntax/names';
import { definitionText, Tally } from '../definition';
import type { Answers, Proposal, ProposedColumn } from '../types';
import { recordsIn, type Item } from './items';

const FLOATS = { 'comp-1': 'X(4)', 'comp-2': 'X(8)' } as const;

export async function ofCopybook(file: DataFile, answers: Answers): Promise<Proposal> {
  const records = recordsIn(await definitionText(file, answers), file);
  const names = records.map(({ name = 'FILLER' }) => name);
  const { path } = answers;
  const record = path === undefined ? records[0] : records[names.findIndex((name) => sameName(name, path))];
  if (!record)
    throw fault(
      file,
      undefined,
      `It has no record${path === undefined ? '' : ` '${path}'`}.${suggestion(path ?? '', names)}`,
    );
  const tally = new Tally(file);
  tally.note("A copybook does not say how its files are stored. Check 'encoding' and 'records'.");
  const { columns, bytes, hasFiller } = new Layout(record, file, tally).group(
    record.children.length > 0 ? record.children : [record],
    record,
    1,
  );
  const choices = names.map((label) => ({ label, answers: { path: label } }));
  return {
    keys: { type: 'cobol', encoding: 'cp037', records: 'fixed', record_length: hasFiller ? String(bytes) : undefined },
    columns,
    questions: path === undefined && records.length > 1 ? [{ text: 'Which record do the files have?', choices }] : [],
    notes: tally.notes,
    isDefinition: true,
  };
}

function columnName(name: string): string {
  return name
    .toLowerCase()
    .replaceAll('-', '_')
    .replace(/^(?=\d)/, '_');
}

class Layout {
  constructor(
    private readonly record: Item,
    private readonly file: DataFile,
    private readonly tally: Tally,
  ) {}

  /** A plain FILLER becomes room before the next column, or at the end of the group. */
  group(
    items: readonly Item[],
    parent: Pick<Item, 'usage' | 'sign'>,
    level: number,
  ): { columns: ProposedColumn[]; bytes: number; hasFiller: boolean } {
    const columns: ProposedColumn[] = [];
    let [start, end, skip] = [0, 0, 0];
    for (const [at, item] of items.entries()) {
      const name = freeName(columnName(item.name ?? 'filler'), (each) =>
        columns.some((column) => column.name === each),
      );
      const { column, bytes } = this.column(
        name,
        { ...item, usage: item.usage ?? parent.usage, sign: item.sign ?? parent.sign },
        level,
      );
      if (item.redefines === undefined) start = end;
      end = Math.max(end, start + bytes);
      const isRoom =
        !item.name && item.children.length === 0 && !item.redefines && !item.dependingOn && !items[at + 1]?.redefines;
      if (!isRoom) columns.push({ ...column, keys: { skip: skip > 0 ? String(skip) : undefined, ...column.keys } });
      skip = isRoom ? skip + bytes : 0;
    }
    return { columns, bytes: end, hasFiller: skip > 0 };
  }

  private column(name: string, item: Item, level: number): { column: ProposedColumn; bytes: number } {
    const { file, tally } = this;
    const { occurs, dependingOn, redefines, usage, line } = item;
    tally.addColumn(level);
    if (occurs !== undefined && !/^\d+$/.test(occurs))
      throw fault(file, line, `OCCURS needs a number, and has '${occurs}'.`);
    if (redefines)
      tally.note(
        `Say with 'when' in which records each redefinition holds. Without it, one whose bytes make no sense is NULL.`,
      );
    const times = Number(occurs ?? 1);
    const keys = {
      occurs: occurs && String(times),
      depending_on: dependingOn
        ?.filter((each) => each !== this.record.name)
        .map(columnName)
        .join('.'),
      redefines: redefines && columnName(redefines),
    };
    if (item.children.length > 0) {
      const { columns, bytes, hasFiller } = this.group(item.children, item, level + 1);
      const column =
        columns.length > 0
          ? { name, columns, keys: { ...keys, width: hasFiller ? String(bytes) : undefined } }
          : { name, keys: { picture: `X(${bytes})`, ...keys } };
      return { column, bytes: bytes * times };
    }
    const isFloat = usage === 'comp-1' || usage === 'comp-2';
    if (isFloat) tally.note(`${name} is a floating-point field, which is read as its bytes.`);
    const written = isFloat ? FLOATS[usage] : item.picture;
    const picture =
      written === undefined
        ? 'This entry has no PICTURE.'
        : parsePicture(written, isFloat ? undefined : usage, item.sign);
    if (typeof picture === 'string') throw fault(file, line, picture);
    const number = picture.kind === 'number' ? picture : undefined;
    const own = {
      picture: written,
      usage: number?.usage === 'display' ? undefined : number?.usage,
      sign: number?.usage === 'display' && number.sign !== 'trailing' ? number.sign : undefined,
    };
    return {
      column: { name, type: isFloat ? 'blob' : undefined, keys: { ...own, ...keys } },
      bytes: picture.bytes * times,
    };
  }
}
