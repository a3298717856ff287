import { isUtf8Name } from '../../algebra/encodings';
import { isNested } from '../../algebra/nested';
import type { FileScan } from '../../algebra/relation';
import { spellingOf } from '../../algebra/storage';
import { hasDate, VARCHAR } from '../../algebra/types';
import { sqlType, text } from '../../sql/duckdb/basics';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, SkimmedRows } from '../files/connector';
import { fieldOf } from '../files/fields';
import { exactPath } from '../files/mask';
import { plainReading } from '../files/plain-values';
import { surveyFiles } from '../files/survey';
import { TextReader } from '../files/text-reader';
import { grammarOf, keysIn } from './grammar';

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
