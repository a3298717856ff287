import { isUtf8Name } from '../../algebra/encodings';
import type { FileScan } from '../../algebra/relation';
import { spellingOf, type Format } from '../../algebra/storage';
import { isExact, scaleOf } from '../../algebra/types';
import { regexText, text } from '../../sql/duckdb/basics';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, Field, SkimmedRows } from '../files/connector';
import { fieldOf, isTrimmed, trimmedSql } from '../files/fields';
import { countLineEnds } from '../files/lines';
import { hasEndMark } from '../files/decode';
import { exactPath } from '../files/mask';
import { plainCopies } from '../files/plain-copy';
import { declaredPattern, plainDigitsOf, plainReading, plainValue } from '../files/plain-values';
import { surveyFiles } from '../files/survey';
import { lineGrammar, type Grammar } from '../files/survey/grammar';
import { TextReader } from '../files/text-reader';
import { passHeader } from './read';
import { charactersOf, lengthOf, slotsOf, type Slot } from './slots';

const MOST_NUMBER_WIDTH = 60;
const UNROLLED = 50;
const OTHER_BLANKS = String.raw`\xc2\xa0|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xaf]|\xe2\x81\x9f|\xe3\x80\x80`;

/** Lets DuckDB cut the lines, once a survey has proven that each has the full length. */
export async function skim(
  { format }: FileScan,
  files: readonly DataFile[],
  bench: Workbench,
): Promise<SkimmedRows | undefined> {
  if (!format.lineEnd) return undefined;
  let isPlain = isUtf8Name(format.encoding) && format.skipRows === 0 && !files.some(hasEndMark);
  for (const file of isPlain && format.header ? files : []) {
    const top = await TextReader.use(file, format, passHeader);
    isPlain &&= countLineEnds(top) === 1 && charactersOf(top.replace(/[\r\n]+$/, '')).length === lengthOf(format);
  }
  const paths = isPlain ? files.map(({ path }) => path) : await plainCopies(files, format, bench, passHeader);
  const [header, slots] = [isPlain && format.header, slotsOf(format.columns)];
  const survey = paths && (await surveyFiles(paths, grammarOf(slots, format), header, bench.options));
  if (!paths || !survey || survey.rows === 0) return undefined;
  const options = [
    `columns = {written: 'VARCHAR'}, header = ${header}, new_line = '${survey.lineEnd === '\n' ? '\\n' : '\\r\\n'}'`,
    `delim = '\t', quote = '', escape = '', auto_detect = false, hive_partitioning = false, compression = 'none'`,
  ];
  const lines = `read_csv([${paths.map((path) => text(exactPath(path))).join(', ')}], ${options.join(', ')})`;
  const pieces = slots.map(({ start, width }, at) => `substr(written, ${start + 1}, ${width}) AS c${at}`);
  return {
    from: `(SELECT file_index AS file, ${pieces.join(', ')} FROM ${lines} WHERE written IS NOT NULL)`,
    fields: slots.map((slot, at) => fieldIn(`c${at}`, slot, !survey.doubtful.has(at), format)),
    file: 'file',
    count: survey.rows,
    doubts: [],
  };
}

function fieldIn(sql: string, { column, width }: Slot, isProven: boolean, format: Format): Field {
  const [{ type }, { nullText, trim }] = [column, format];
  const given = `nullif(${isTrimmed(column, format) ? trimmedSql(sql) : sql}, ${text(nullText)})`;
  const field = fieldOf(given, column, { ...format, trim: false });
  if (!isProven) return field;
  // This trim is the quick one. It also takes Unicode's other blanks, which no plain text has.
  const own = trim && nullText === '' ? `CASE WHEN ${sql} <> ${text(' '.repeat(width))} THEN trim(${sql}) END` : given;
  return {
    ...field,
    isProven,
    value: type.kind === 'varchar' ? own : plainReading(sql, type, spellingOf(column, format)),
  };
}

function grammarOf(slots: readonly Slot[], format: Format): Grammar {
  const last = slots.at(-1);
  const around = (slot: Slot, field: string): string =>
    characters(slot.skip) + field + characters(slot === last ? lengthOf(format) - slot.start - slot.width : 0);
  const plainFields = slots.map((slot) => {
    const plain = plainField(slot, format);
    return plain && around(slot, plain);
  });
  const anyFields = slots.map((slot) => around(slot, characters(slot.width)));
  return { ...lineGrammar(plainFields, anyFields), oddities: format.comment ? [format.comment] : [] };
}

/** So many characters of UTF-8, none of them a control character. */
function characters(count: number, barred = ''): string {
  const ascii = count <= UNROLLED ? '[ -~]'.repeat(count) : `[ -~]{${count}}`;
  return count === 0
    ? ''
    : `(?:${ascii}|(?![ -~]{${count}})(?:[ -~]|${barred}[\\xc2-\\xf4][\\x80-\\xbf]+(?![\\x80-\\xbf])){${count}})`;
}

function plainField({ column, width }: Slot, format: Format): string | undefined {
  const { type, nullable } = column;
  if (type.kind === 'varchar') {
    const isNeverNull = format.nullText === '' ? `(?! {${width}})` : '(?!)';
    return (type.length ?? width) < width
      ? undefined
      : `${nullable ? '' : isNeverNull}${characters(width, `(?!${OTHER_BLANKS})`)}`;
  }
  const spelling = spellingOf(column, format);
  const pattern =
    declaredPattern(type, spelling)?.text ?? (type.kind === 'date' ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mi:ss');
  const padding = width - pattern.replace(/24|"/g, '').length;
  const moment =
    (type.kind === 'date' || type.kind === 'datetime') && padding >= 0 ? plainValue(type, spelling) : undefined;
  // A fraction of a second would make it longer.
  const value = moment
    ? `${moment.replace('(?:\\.\\d{1,6})?', '')} {${padding}}`
    : rightAligned(column, width, spelling.decimal);
  return value && format.nullText === '' ? `(?:${value}${nullable ? `| {${width}}` : ''})` : undefined;
}

/** An exact number with all its decimals, behind blanks or zeros. */
function rightAligned({ type }: Slot['column'], width: number, point = '.'): string | undefined {
  const scale = scaleOf(type);
  const room = width - (scale > 0 ? scale + 1 : 0);
  if (!isExact(type) || room < 1 || width > MOST_NUMBER_WIDTH) return undefined;
  const most = plainDigitsOf(type);
  const digits = (count: number): string => '0'.repeat(Math.max(0, count - most)) + '\\d'.repeat(Math.min(count, most));
  const whole = (count: number): string =>
    count === 1 ? digits(1) : `(?: ${whole(count - 1)}|${digits(count)}|-${digits(count - 1)})`;
  return whole(room) + (scale > 0 ? regexText(point) + '\\d'.repeat(scale) : '');
}
