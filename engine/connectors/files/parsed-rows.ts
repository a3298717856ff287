import type { DeclaredColumn } from '../../algebra/column';
import { isNested } from '../../algebra/nested';
import type { FileScan } from '../../algebra/relation';
import { spellingOf, type Format, type Spelling } from '../../algebra/storage';
import { textsIn } from '../../sql/duckdb/nested';
import type { Workbench } from '../duckdb/workbench';
import { escaped, Spool, spoolTable, unescaped } from '../spool';
import type { DataFile, FileConnector, PlacedRows } from './connector';
import { fieldOf } from './fields';
import { plainReading, plainValue } from './plain-values';
import { watchBytes, type ByteWatcher } from './text-reader';
import { textsJson, type ParsedRow } from './texts';

/** Takes the rows of a file from its parser. */
export interface RowSink {
  readonly wantsText: boolean;
  readonly onBytes?: ByteWatcher;
  readonly wantsMore: () => boolean;
  readonly add: (row: ParsedRow) => void;
}

export type Parser = (file: DataFile, format: Format, sink: RowSink, bench: Workbench) => Promise<void>;

/** How to read files that are parsed in JavaScript. Their texts go to DuckDB, which converts and checks them. */
export function parsedBy(parse: Parser): Pick<FileConnector, 'skim' | 'read'> {
  const spooled = async (
    scan: FileScan,
    files: readonly DataFile[],
    bench: Workbench,
    most: number,
  ): Promise<RowSpool> => {
    const spool = new RowSpool(scan, most, watchBytes(files, bench.options), bench);
    for (const file of files) {
      if (spool.wantsMore()) await parse(file, scan.format, spool, bench);
      spool.file++;
    }
    return spool;
  };
  return {
    read: async (scan, files, bench, most) => [(await spooled(scan, files, bench, most)).placed()],
    async skim(scan, files, bench) {
      const spool = await spooled(scan, files, bench, Infinity);
      const rows = spool.placed();
      return { ...rows, placed: [rows], count: spool.rows, doubts: spool.hasProblems ? ['true'] : [] };
    },
  };
}

/** Tells the texts that are plain values of a column. */
export function plainTest({ type, nullable }: DeclaredColumn, spelling: Spelling): (text: string | null) => boolean {
  const [source, most] = [plainValue(type, spelling), (type.kind === 'varchar' && type.length) || Infinity];
  if (type.kind === 'varchar') return (text) => (text === null ? nullable : text.length <= most);
  const pattern = new RegExp(`^${source ?? '(?!)'}$`);
  return (text) => (text === null ? nullable : pattern.test(text));
}

class RowSpool implements RowSink {
  /** The position of the file in hand. */
  file = 0;
  hasProblems = false;
  readonly wantsText: boolean;
  private readonly spool: Spool;
  private readonly format: Format;
  private readonly columns: {
    column: DeclaredColumn;
    isPlain: ReturnType<typeof plainTest>;
    isProven: boolean;
    hasEscapes: boolean;
  }[];

  constructor(
    { format, rejects }: FileScan,
    private readonly most: number,
    readonly onBytes: ByteWatcher,
    bench: Workbench,
  ) {
    [this.format, this.wantsText, this.spool] = [format, rejects !== undefined, new Spool(() => bench.scratchFile())];
    this.columns = format.columns.map((column) => ({
      column,
      isPlain: plainTest(column, spellingOf(column, format)),
      isProven: !isNested(column.type),
      hasEscapes: false,
    }));
  }

  get rows(): number {
    return this.spool.rows;
  }

  readonly wantsMore = (): boolean => this.spool.rows < this.most;

  readonly add = ({ line, values, problem, text }: ParsedRow): void => {
    if (!this.wantsMore()) return;
    this.hasProblems ||= problem !== undefined;
    let written = `${this.file}\t${line}\t${escaped(problem ?? null)}\t${escaped(text ?? null)}`;
    for (const [at, state] of this.columns.entries()) {
      const texts = (problem === undefined ? values[at] : null) ?? null;
      const value = typeof texts === 'string' || texts === null ? texts : textsJson(texts, state.column.type);
      const field = escaped(value);
      state.isProven &&= state.isPlain(value);
      state.hasEscapes ||= value !== null && field.length > value.length;
      written += `\t${field}`;
    }
    this.spool.addLine(written);
  };

  placed(): PlacedRows {
    const { spool, format, columns } = this;
    const table = spoolTable(
      spool.flush(),
      ['INTEGER', 'BIGINT', ...Array<string>(columns.length + 2).fill('VARCHAR')],
      spool.longest,
    );
    const texts = columns.map(({ column: { type }, hasEscapes }, at) => {
      const text = hasEscapes ? unescaped(`f${at + 4}`) : `f${at + 4}`;
      return `${isNested(type) ? textsIn(text, type) : text} AS c${at}`;
    });
    return {
      from: `(SELECT f0 AS file, f1 AS line, ${unescaped('f2')} AS problem, f3, ${texts.join(', ')} FROM ${table})`,
      fields: columns.map(({ column, isProven }, at) => ({
        ...fieldOf(`c${at}`, column, { ...format, trim: false, nullText: '' }),
        ...(isProven && { value: plainReading(`c${at}`, column.type, spellingOf(column, format)), isProven }),
      })),
      file: 'file',
      line: 'line',
      problem: 'problem',
      text: unescaped('f3'),
    };
  }
}
