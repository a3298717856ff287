import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { isUtf8Name } from '../../algebra/encodings';
import { isNested } from '../../algebra/nested';
import type { FileScan } from '../../algebra/relation';
import { spellingOf, type Format } from '../../algebra/storage';
import { decimal, hasDate, isInteger, scaleOf, VARCHAR, wholeDigitsOf } from '../../algebra/types';
import { regexText, sqlType, text } from '../../sql/duckdb/basics';
import { nameKey } from '../../syntax/names';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, SkimmedRows } from '../files/connector';
import { fieldOf } from '../files/fields';
import { exactPath } from '../files/mask';
import { atMost, plainReading, plainValue } from '../files/plain-values';
import { surveyFiles } from '../files/survey';
import { asBytes, lineGrammar, type Grammar } from '../files/survey/grammar';
import { TextReader } from '../files/text-reader';
import { BadJson, parseJson } from './parse';
import { isObject } from './values';

/** DuckDB reads a number with a fraction through a double, which keeps this many digits. */
const EXACT_DIGITS = 15;
const SAMPLE_LINES = 200;
const BARE = String.raw`[^"\\\x00-\x1f]`;
const ESCAPE = String.raw`\\(?:["\\/bfnrt]|u(?![dD][89a-fA-F]|0000)[\da-fA-F]{4}|u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2})`;
const STRING = `"${BARE}*(?:${ESCAPE}${BARE}*)*"`;
const WHOLE = String.raw`-?(?:0|[1-9]\d*)`;
/** What DuckDB gives the same value for as text. */
const SHORT_NUMBER = String.raw`(?!-0\b(?!\.))(?![-\d.]{${EXACT_DIGITS + 2}})(?![-\d]{${EXACT_DIGITS + 1}})${WHOLE}`;

/** Lets DuckDB read flat JSON Lines, once a survey has proven that each has its keys in one order, and no odd value. */
export async function skim(
  { format }: FileScan,
  files: readonly DataFile[],
  bench: Workbench,
): Promise<SkimmedRows | undefined> {
  const { columns } = format;
  const isFlat = isUtf8Name(format.encoding) && !format.trim && !columns.some(({ type }) => isNested(type));
  const sample = isFlat && files[0] ? await TextReader.use(files[0], format, (reader) => reader.top()) : '';
  const keys = keysIn(sample, format);
  const paths = files.map(({ path }) => path);
  const survey =
    keys &&
    (await surveyFiles(
      paths,
      grammarOf(keys, /^\s*\{"[^"]*": /.test(sample) ? ' ' : '', format),
      false,
      bench.options,
    ));
  if (!keys || !survey || survey.rows === 0 || survey.hasByteOrderMark) return undefined;
  const read = columns.map((column) => {
    const at = keys.findIndex((each) => each.column === column);
    const isProven = !survey.doubtful.has(at);
    return {
      column,
      key: keys[at]?.key ?? '',
      isProven,
      type: isProven && !hasDate(column.type) ? column.type : VARCHAR,
    };
  });
  const options = [
    `columns = {${read.map(({ key, type }) => `${text(key)}: '${sqlType(type)}'`).join(', ')}}`,
    `format = 'newline_delimited', records = true, hive_partitioning = false, compression = 'uncompressed'`,
  ];
  const rows = `read_json([${paths.map((path) => text(exactPath(path))).join(', ')}], ${options.join(', ')})`;
  return {
    from: `(SELECT *, file_index AS file FROM ${rows} AS stored (${read.map((_, at) => `c${at}`).join(', ')}))`,
    fields: read.map(({ column, isProven, type }, at) => ({
      ...fieldOf(`c${at}`, column, format),
      ...(isProven && {
        isProven,
        value: type === VARCHAR ? plainReading(`c${at}`, column.type, spellingOf(column, format)) : `c${at}`,
      }),
    })),
    file: 'file',
    count: survey.rows,
    doubts: [],
  };
}

interface Key {
  readonly key: string;
  readonly column?: DeclaredColumn;
}

/** Those of the fullest of the first lines, and then the columns that it lacks. */
function keysIn(sample: string, { columns }: Format): Key[] | undefined {
  let fullest: string[] = [];
  try {
    for (const line of sample.split('\n', SAMPLE_LINES).slice(0, -1)) {
      const row = line.trim() === '' ? null : parseJson(line);
      if (isObject(row) && Object.keys(row).length > fullest.length) fullest = Object.keys(row);
    }
  } catch (error) {
    if (error instanceof BadJson) return undefined;
    throw error;
  }
  const found = fullest.map((key): Key => ({
    key,
    column: columns.find((each) => nameKey(nameInFile(each)) === nameKey(key.trim())),
  }));
  const others = columns.filter((each) => !found.some(({ column }) => column === each));
  const keys = [...found, ...others.map((column) => ({ key: nameInFile(column), column }))];
  const isDistinct = new Set(keys.map(({ key }) => nameKey(key.trim()))).size === keys.length;
  return others.length < columns.length && isDistinct && keys.every(({ key }) => /^[^"\\]+$/.test(key))
    ? keys
    : undefined;
}

/** Any key may be missing but the first that is a column. */
function grammarOf(keys: readonly Key[], blank: string, format: Format): Grammar {
  const first = keys.find(({ column }) => column);
  const field = (entry: Key, value: string, isNeeded: boolean): string => {
    const key = `"${regexText(asBytes(entry.key))}"`;
    const given = `${key}:${blank}(?:${value}${isNeeded ? '' : '|null'})(?:,${blank}(?=")|(?=\\}))`;
    const own = isNeeded || entry === first ? given : `(?:${given}|(?!${key}))`;
    return `${entry === keys[0] ? '\\{' : ''}${own}${entry === keys.at(-1) ? '\\}' : ''}`;
  };
  const anyFields = keys.map((entry) => field(entry, anyValue(entry.column), false));
  const plainFields = keys.map((entry, at) => {
    const value = entry.column && plainJson(entry.column, format);
    return entry.column ? value && field(entry, value, !entry.column.nullable) : anyFields[at];
  });
  return lineGrammar(plainFields, anyFields);
}

function anyValue(column: DeclaredColumn | undefined): string {
  if (!column) return String.raw`${STRING}|${WHOLE}(?:\.\d+)?|true|false`;
  const { kind } = column.type;
  // As text, DuckDB would give 1.50 as 1.5. Only the careful reader knows OData's dates, and which blanks are NULL.
  if (kind === 'varchar') return `${STRING}|${SHORT_NUMBER}|true|false`;
  return String.raw`"(?!/Date)[!#-[\]-~][ !#-[\]-~]*"|${SHORT_NUMBER}(?:\.\d+)?|true|false`;
}

function plainJson(column: DeclaredColumn, format: Format): string | undefined {
  const { type } = column;
  if (type.kind === 'varchar') return type.length === undefined ? STRING : `"${atMost(type.length, BARE)}"`;
  const scale = Math.min(scaleOf(type), EXACT_DIGITS - 1);
  const narrowed = type.kind === 'decimal' ? decimal(Math.min(wholeDigitsOf(type), EXACT_DIGITS - scale), scale) : type;
  const value = scale === scaleOf(type) ? plainValue(narrowed, spellingOf(column, format)) : undefined;
  if (hasDate(type) || type.kind === 'boolean') return value && (hasDate(type) ? `"${value}"` : value);
  return value && `(?!-?0\\d)${isInteger(type) || type.kind === 'decimal' ? '' : `(?=${SHORT_NUMBER})`}${value}`;
}
