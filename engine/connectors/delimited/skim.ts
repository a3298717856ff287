import { isUtf8 } from 'node:buffer';
import type { FileScan } from '../../algebra/relation';
import type { Format } from '../../algebra/storage';
import { regexText, text } from '../../sql/duckdb/basics';
import { stopIfCancelled } from '../duckdb/connection';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, SkimmedRows } from '../files/connector';
import { exactPath } from '../files/mask';
import { blocksOf, isUtf8Name } from './decode';
import { fieldOf, isTrimmed, trimmedSql } from './fields';
import { FileReader } from './file-reader';
import type { Layout } from './layout';

/** No UTF-8 file that passes the survey holds this. */
const NEVER_NULL = '\u0001\u0002';

/** Lets DuckDB split the files, where nothing in them makes it split differently from the careful reader. */
export async function skim(
  { format }: FileScan,
  files: readonly DataFile[],
  bench: Workbench,
): Promise<SkimmedRows | undefined> {
  if (!isUtf8Name(format.encoding) || format.skipRows > 0) return undefined;
  const layout = await commonLayout(format, files);
  if (!layout || layout.hasTitle || !/^[\t!-~]$/.test(layout.delimiter)) return undefined;
  const sights = await survey(files, layout, format.nullText, bench);
  // DuckDB alone can tell `""` from an empty field, but then passes over surplus fields that are NULL.
  if (sights.has('oddity') || (sights.has('quoted null') && sights.has('trailing null'))) return undefined;

  const nullText = text(format.nullText);
  const options = {
    columns: `{${Array.from({ length: layout.width }, (_, at) => `f${at}: 'VARCHAR'`).join(', ')}}`,
    delim: text(layout.delimiter),
    quote: text(layout.quote),
    escape: text(layout.quote),
    header: format.header,
    nullstr: sights.has('quoted null') ? nullText : text(NEVER_NULL),
    allow_quoted_nulls: false,
    auto_detect: false,
    strict_mode: true,
    hive_partitioning: false,
    compression: "'none'",
  };
  const paths = files.map(({ path }) => text(exactPath(path))).join(', ');
  const reader = `read_csv([${paths}], ${Object.entries(options)
    .map(([key, value]) => `${key} = ${value}`)
    .join(', ')})`;
  const texts = layout.positions.map(
    (position, at) => `${sights.has('quoted null') ? `f${position}` : `nullif(f${position}, ${nullText})`} AS c${at}`,
  );
  return {
    from: `(SELECT ${texts.join(', ')}, file_index AS file FROM ${reader})`,
    fields: format.columns.map((column, at) => fieldOf(`c${at}`, column, format)),
    file: 'file',
    doubts: doubtsOf(format),
  };
}

function doubtsOf(format: Format): string[] {
  // The first byte mostly settles it, and is far cheaper to look at than trimming.
  const blank = format.columns
    .map((_, at) => `(c${at} IS NULL OR (c${at} < '!' AND ${trimmedSql(`c${at}`)} = ''))`)
    .join(' AND ');
  const paddedNulls = format.columns.flatMap((column, at) => {
    const dependsOnQuotes = isTrimmed(column, format) && (column.type.kind === 'varchar' || format.nullText !== '');
    return dependsOnQuotes
      ? [`(${trimmedSql(`c${at}`)} = ${text(format.nullText)} AND c${at} <> ${text(format.nullText)})`]
      : [];
  });
  return [`(${blank})`, ...paddedNulls];
}

async function commonLayout(format: Format, files: readonly DataFile[]): Promise<Layout | undefined> {
  const layouts = new Map<string, Layout>();
  for (const file of files) {
    const layout = await FileReader.use(file, format, (reader) => reader.layout());
    layouts.set(JSON.stringify({ ...layout, start: 0 }), layout);
    if (layouts.size > 1) return undefined;
  }
  return [...layouts.values()][0];
}

type Sight = 'oddity' | 'quoted null' | 'trailing null';

/** One fast pass over the bytes, for what DuckDB reads differently without saying so. */
async function survey(
  files: readonly DataFile[],
  { delimiter, quote }: Layout,
  nullText: string,
  bench: Workbench,
): Promise<Set<Sight>> {
  const [d, q, n] = [delimiter, quote, Buffer.from(nullText).toString('latin1')].map(regexText);
  const edge = `[${d}\\r\\n]`;
  const blanksAtQuote = new RegExp(`${q} +(?:${q}|${edge})|${edge} +${q}`);
  const quotedNull = new RegExp(`${edge}${q}${n}${q}${edge}`);
  const trailingNull = new RegExp(`${d}${n}[\\r\\n]`);
  const sights = new Set<Sight>();
  const forEachText = async (wanted: (block: Buffer) => boolean, visit: (bytes: string) => void): Promise<void> => {
    for (const { path } of files) {
      // Each look takes in the start of the line, which the block before may hold.
      let lineStart = '\n';
      for await (const block of blocksOf(path)) {
        stopIfCancelled(bench.options);
        if (!isUtf8(block) || block.includes(0) || block.includes(NEVER_NULL)) sights.add('oddity');
        if (wanted(block) || lineStart.includes(quote))
          visit(lineStart + block.toString('latin1').replace(/^\xef\xbb\xbf/, ''));
        const lastEnd = Math.max(
          block.lastIndexOf('\n'),
          block.subarray(-4096).includes('\n') ? -1 : block.lastIndexOf('\r'),
        );
        if (lastEnd < 0 && lineStart.length > 1 << 20) sights.add('oddity');
        if (sights.has('oddity')) return;
        lineStart = (lastEnd < 0 ? lineStart : '') + block.toString('latin1', Math.max(0, lastEnd));
      }
      visit(`${lineStart}\n`);
    }
  };
  await forEachText(
    (block) => quote !== '' && block.includes(quote),
    (bytes) => {
      if (quote && blanksAtQuote.test(bytes)) sights.add('oddity');
      if (quote && quotedNull.test(bytes)) sights.add('quoted null');
    },
  );
  if (sights.has('quoted null'))
    await forEachText(
      () => true,
      (bytes) => trailingNull.test(bytes) && sights.add('trailing null'),
    );
  return sights;
}
