import { isUtf8Name } from '../../algebra/encodings';
import type { FileScan } from '../../algebra/relation';
import type { Format } from '../../algebra/storage';
import { VARCHAR, type Type } from '../../algebra/types';
import { sqlType, text } from '../../sql/duckdb/basics';
import { formatCodes } from '../../sql/duckdb/read-text';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, SkimmedRows } from '../files/connector';
import { hasEndMark } from '../files/decode';
import { exactPath } from '../files/mask';
import { fieldOf, isTrimmed, trimmedSql } from '../files/fields';
import { plainCopies } from '../files/plain-copy';
import { declaredPattern } from '../files/plain-values';
import { surveyFiles, type Survey } from '../files/survey';
import { TextReader } from '../files/text-reader';
import { grammarOf } from './grammar';
import { readLayout, type Layout } from './layout';

/**
 * Lets DuckDB read the files. Its reader is lenient: it takes `1.7` for an integer, and passes over surplus empty fields.
 * So a survey of the bytes comes first, and DuckDB converts only those columns whose every value is plain.
 */
export async function skim(
  { format }: FileScan,
  files: readonly DataFile[],
  bench: Workbench,
): Promise<SkimmedRows | undefined> {
  const layout = await commonLayout(format, files);
  // The survey counts on these being single bytes that no plain value holds.
  if (!layout || !/^[\t,;|^~]["']?$/.test(layout.delimiter + layout.quote)) return undefined;
  const isPlain = isUtf8Name(format.encoding) && format.skipRows === 0 && !layout.hasTitle && !files.some(hasEndMark);
  const paths = isPlain ? files.map(({ path }) => path) : await plainCopies(files, format, bench, readLayout);
  if (!paths) return undefined;
  const header = isPlain && format.header;
  const survey = await surveyFiles(paths, grammarOf(format, layout), header, bench.options);
  if (!survey || survey.rows === 0) return undefined;

  const columns = format.columns.map((column, at) => {
    const position = layout.positions[at] ?? 0;
    return { column, position, name: `f${position}`, isProven: !survey.doubtful.has(position) };
  });
  const types = Array.from(
    { length: layout.width },
    (_, position) => columns.find((each) => each.isProven && each.position === position)?.column.type ?? VARCHAR,
  );
  const nullText = text(format.nullText);
  return {
    from: `(SELECT *, file_index AS file FROM ${reader(paths, types, { ...format, header }, layout, survey)})`,
    fields: columns.map(({ column, name, isProven }) => ({
      ...fieldOf(name, column, format),
      ...(isProven && { value: name, isProven }),
    })),
    file: 'file',
    count: survey.rows,
    // With blanks around it, `null_text` is NULL only if it is not quoted, and DuckDB does not tell that.
    doubts: columns
      .filter(
        ({ column, isProven }) =>
          !isProven && isTrimmed(column, format) && (column.type.kind === 'varchar' || format.nullText !== ''),
      )
      .map(({ name }) => `(${name} <> ${nullText} AND ${trimmedSql(name)} = ${nullText})`),
  };
}

function reader(
  paths: readonly string[],
  types: readonly Type[],
  format: Format,
  layout: Layout,
  survey: Survey,
): string {
  const patternOf = (kind: Type['kind']): string | undefined => {
    const pattern = types.flatMap((type) =>
      type.kind === kind ? (declaredPattern(type, format.spelling) ?? []) : [],
    )[0];
    const codes = pattern && formatCodes(pattern);
    return codes && text(codes);
  };
  // DuckDB reads faster if it need not look for quotes.
  const quote = text(survey.hasQuotes ? layout.quote : '');
  const options = {
    columns: `{${types.map((type, at) => `f${at}: '${sqlType(type)}'`).join(', ')}}`,
    delim: text(layout.delimiter),
    quote,
    escape: quote,
    new_line: survey.lineEnd === '\n' ? "'\\n'" : "'\\r\\n'",
    header: format.header,
    nullstr: text(format.nullText),
    allow_quoted_nulls: false,
    decimal_separator: text(format.spelling.decimal === layout.delimiter ? '.' : (format.spelling.decimal ?? '.')),
    dateformat: patternOf('date'),
    timestampformat: patternOf('datetime'),
    // Its threads have to guess where a row starts.
    parallel: !survey.hasQuotedLineEnds,
    auto_detect: false,
    hive_partitioning: false,
    compression: "'none'",
  };
  const given = Object.entries(options).flatMap(([key, value]) => (value === undefined ? [] : [`${key} = ${value}`]));
  return `read_csv([${paths.map((path) => text(exactPath(path))).join(', ')}], ${given.join(', ')})`;
}

async function commonLayout(format: Format, files: readonly DataFile[]): Promise<Layout | undefined> {
  const layouts = new Map<string, Layout>();
  for (const file of files) {
    const layout = await TextReader.use(file, format, readLayout);
    layouts.set(JSON.stringify(layout), layout);
    if (layouts.size > 1) return undefined;
  }
  return [...layouts.values()][0];
}
