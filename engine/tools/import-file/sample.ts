import { Failure } from '../../algebra/failure';
import { CSV } from '../../algebra/storage';
import { textOf, Undecodable } from '../../connectors/files/decode';
import { forEachRecord, type FileRecord } from '../../connectors/delimited/records';
import { HEADER_WITHIN_LINES } from '../../connectors/files/header';
import { TextReader } from '../../connectors/files/text-reader';
import type { DataFile } from '../../connectors/files/connector';
import type { Answers } from './types';

export const SAMPLE_ROWS = 100_000;
export const SAMPLE_FIELDS = 2_000_000;
export const MOST_COLUMNS = 4000;
/** Where two fit equally well the earlier counts, since a comma also stands in numbers and in text. */
const DELIMITERS = ['\t', '|', ';', ','];

export interface Row extends Pick<FileRecord, 'fields' | 'quoted'> {
  readonly line: number;
}

export interface Sample {
  readonly delimiter: string;
  /** The lines above the first row. */
  readonly titles: readonly Row[];
  /** All have the same number of fields. The first may be the header. */
  readonly rows: readonly [Row, ...Row[]];
  /** Those below the first that have another number. */
  readonly odd: readonly Row[];
  readonly isWhole: boolean;
}

export async function sampleOf(
  file: DataFile,
  encoding: string,
  { delimiter: given, skipRows = 0 }: Answers,
): Promise<Sample> {
  let best = { delimiter: given ?? ',', width: 1, share: 0 };
  for (const delimiter of given === undefined ? DELIMITERS : [given]) {
    const top = await rowsOf(file, encoding, delimiter, skipRows, HEADER_WITHIN_LINES * 2);
    const [width, count] = commonestWidth(top);
    if (width > 1 && count / top.length > best.share) best = { delimiter, width, share: count / top.length };
  }
  const { delimiter, width } = best;
  if (width > MOST_COLUMNS)
    throw new Failure('file_format', `${file.name} has ${width} columns, and ${MOST_COLUMNS} can be imported.`);
  const most = Math.min(SAMPLE_ROWS, Math.floor(SAMPLE_FIELDS / width));
  const all = await rowsOf(file, encoding, delimiter, skipRows, most);
  return { ...sortedRows(all, width, file), delimiter, isWhole: all.length < most };
}

/** Tells the titles, the rows of this width and the odd ones apart. */
export function sortedRows(
  all: readonly Row[],
  width: number,
  file: DataFile,
): Pick<Sample, 'titles' | 'rows' | 'odd'> {
  // A spreadsheet pads a title with separators.
  const isTitle = (row: Row): boolean => filledIn(row) <= Math.max(1, width / 2) && width > 1;
  const start = all.findIndex((row) => row.fields.length === width && !isTitle(row));
  const at = start < 0 || start >= HEADER_WITHIN_LINES ? all.findIndex((row) => row.fields.length === width) : start;
  const [titles, [first, ...rest]] = [all.slice(0, Math.max(0, at)), at < 0 ? [] : all.slice(at)];
  if (!first) throw new Failure('file_format', `${file.name} has no rows, so its columns are not known.`);
  const wide = titles.find((row) => !isTitle(row) && row.fields.length > 1);
  if (wide) {
    const problem = `This line has ${wide.fields.length} fields, but most lines have ${width}`;
    throw new Failure(
      'file_format',
      `${file.name}:${wide.line}: ${problem}. Mend the file, or say what its delimiter is or how many lines to skip.`,
    );
  }
  const fits = ({ fields }: Row): boolean => fields.length === width;
  const odd = rest.filter((row) => !fits(row));
  return { titles, rows: [first, ...rest.filter(fits)], odd };
}

/** Whether the start of the file is text in this encoding. */
export async function isIn(file: DataFile, encoding: string): Promise<boolean> {
  let characters = 0;
  try {
    for await (const piece of textOf(file.path, encoding)) if ((characters += piece.length) > SAMPLE_FIELDS * 16) break;
    return true;
  } catch (error) {
    if (error instanceof Undecodable) return false;
    throw error;
  }
}

async function rowsOf(
  file: DataFile,
  encoding: string,
  delimiter: string,
  skipRows: number,
  most: number,
): Promise<Row[]> {
  const rows: Row[] = [];
  await TextReader.use(file, { ...CSV, encoding }, (reader) =>
    forEachRecord(
      reader,
      { ...CSV, delimiter },
      ({ fields, quoted }, line) => line > skipRows && rows.push({ fields, quoted, line }),
      most + skipRows,
    ),
  );
  return rows;
}

/** Of two that are as common the larger counts, since a title is narrow. */
function commonestWidth(rows: readonly Row[]): readonly [width: number, count: number] {
  const counts = new Map<number, number>();
  for (const { fields } of rows) counts.set(fields.length, (counts.get(fields.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [0, 0];
}

export function filledIn({ fields }: Row): number {
  return fields.filter((field) => field.trim() !== '').length;
}
