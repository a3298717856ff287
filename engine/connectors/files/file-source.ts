import { statSync } from 'node:fs';
import { Failure } from '../../algebra/failure';
import type { FileScan } from '../../algebra/relation';
import { literal, sqlType, text } from '../../sql/duckdb/basics';
import type { Workbench } from '../duckdb/workbench';
import { connectorOf } from '../index';
import type { DataFile, PlacedRows, SkimmedRows } from './connector';
import { unpacked } from './gzip';
import { hasProblem, problemsOf, type CheckedField } from './row-checks';

export interface Extraction {
  /** A query for the scan's columns. Its rows have been checked. */
  readonly query: string;
  readonly rows: number;
  /** How many of them are bad. */
  readonly rejected: number;
  /** Fails if the query may have read something else than what was checked. */
  confirm(): void;
  /** A query for the file and the line of a row, whose number counts from 0. */
  placeOf(row: number): Promise<string>;
}

const QUICK_FROM_BYTES = 1_000_000;

/**
 * Large files are first skimmed: if nothing in them is unusual, DuckDB reads them itself. Only reading with care decides
 * that a row is bad, so both ways have one meaning. Rows after the first `most` are neither read nor checked.
 */
export async function extractFiles(
  scan: FileScan,
  given: readonly DataFile[],
  bench: Workbench,
  most?: number,
): Promise<Extraction> {
  const [files, connector] = [await unpacked(given, bench), await connectorOf(scan.format.type)];
  const withCare = async (wanted = Infinity, placed?: readonly PlacedRows[]): Promise<Extraction> =>
    checkedRows(scan, files, placed ?? (await connector.read(scan, files, bench, wanted)), bench, wanted);
  if (most) return withCare(most);
  const before = files.map(({ path }) => statSync(path));
  const isLarge = before.reduce((sum, { size }) => sum + size, 0) >= (bench.options.quickFrom ?? QUICK_FROM_BYTES);
  const skimmed = isLarge ? await connector.skim(scan, files, bench) : undefined;
  const rows = skimmed && (await countIfClean(scan, skimmed, bench));
  if (!skimmed || rows === undefined) return withCare(Infinity, skimmed?.placed);

  const nulls = scan.rejects
    ? [scan.rejects.line, scan.rejects.error, scan.rejects.text].map(({ type }) => literal(null, type))
    : [];
  const query = `SELECT ${outputs(scan, nameOfFile(files, 'file_number'), nulls)} FROM ${withValues(scan, skimmed).typed}`;
  const confirm = (): void => {
    const changed = files.find(({ path }, at) => {
      const { size, mtimeMs } = statSync(path);
      return size !== before[at]?.size || mtimeMs !== before[at].mtimeMs;
    });
    if (changed)
      throw new Failure('file_access', `${changed.name} changed while it was read. Run again once it is complete.`);
  };
  // DuckDB knows no lines, so the files are read once more, at least twice as far each time.
  let careful: Extraction | undefined;
  const placeOf = async (row: number): Promise<string> => {
    confirm();
    if (!careful || careful.rows <= row) careful = await withCare(2 * row + 1, skimmed.placed);
    return careful.placeOf(row);
  };
  return { query, rows, rejected: 0, confirm, placeOf };
}

/** Good and bad ones alike. */
export async function countRows(scan: FileScan, file: DataFile, bench: Workbench): Promise<number> {
  const pieces = await (await connectorOf(scan.format.type)).read(scan, [file], bench, Infinity);
  const [[count] = []] = await bench.connection.rows(
    `SELECT ${pieces.map(({ from }) => `(SELECT count(*) FROM ${from})`).join(' + ')}`,
  );
  return Number(count);
}

/** Checks the fields that are not yet proven, also those that no later step reads. */
async function countIfClean(scan: FileScan, rows: SkimmedRows, bench: Workbench): Promise<number | undefined> {
  const { typed, checked } = withValues(scan, rows);
  const doubts = [...checked.filter(({ isProven }) => !isProven).map(hasProblem), ...rows.doubts];
  if (doubts.length === 0 && rows.count !== undefined) return rows.count;
  const [[count, isDoubtful] = []] = await bench.connection.rows(
    `SELECT count(*), bool_or(${doubts.join(' OR ') || 'false'}) FROM ${typed}`,
  );
  return isDoubtful === 'true' ? undefined : Number(count);
}

async function checkedRows(
  scan: FileScan,
  files: readonly DataFile[],
  pieces: readonly PlacedRows[],
  bench: Workbench,
  most: number,
): Promise<Extraction> {
  const definitions = scan.format.columns.map(({ type }, at) => `v${at} ${sqlType(type)}`).join(', ');
  const table = await bench.scratchTable(`(${definitions}, file INTEGER, line BIGINT, error VARCHAR, text VARCHAR)`);
  let rows = 0;
  for (const piece of pieces) {
    const limit = most === Infinity ? '' : ` LIMIT ${most - rows}`;
    rows += (await bench.connection.run(`INSERT INTO ${table} ${checkedQuery(scan, piece)}${limit}`)).rowsChanged;
  }
  const query = `SELECT ${outputs(scan, nameOfFile(files, 'file'), ['line', 'error', 'text'])} FROM ${table}`;
  const placeOf = (row: number): Promise<string> =>
    Promise.resolve(`SELECT ${nameOfFile(files, 'file')}, line FROM ${table} LIMIT 1 OFFSET ${row}`);
  return { query, rows, rejected: await countBadRows(scan, files, table, bench), confirm: () => undefined, placeOf };
}

/** The rows with each field's value in a column `v0`, `v1` and so on. */
function withValues(
  scan: Pick<FileScan, 'format'>,
  { from, fields, file }: PlacedRows | SkimmedRows,
): { typed: string; checked: CheckedField[] } {
  const values = fields.map(({ value }, at) => `${value} AS v${at}`).join(', ');
  const checked = scan.format.columns.flatMap((column, at) =>
    fields[at] ? [{ ...fields[at], column, value: `v${at}` }] : [],
  );
  return { typed: `(SELECT *, ${file} AS file_number, ${values} FROM ${from})`, checked };
}

/** Its columns are the values, then the file, the line, the error and the text. */
export function checkedQuery(scan: Pick<FileScan, 'format'>, rows: PlacedRows): string {
  const { typed, checked } = withValues(scan, rows);
  const values = checked.map(({ value }) => value).join(', ');
  const error = `coalesce(${rows.problem}, ${problemsOf(checked, scan.format)})`;
  return `SELECT ${values}, file_number, ${rows.line}, ${error} AS row_error, CASE WHEN row_error IS NOT NULL THEN ${rows.text} END FROM ${typed}`;
}

function outputs({ format, fileName, rejects }: FileScan, name: string, lineErrorText: readonly string[]): string {
  return [
    ...format.columns.map((_, at) => `v${at}`),
    ...(fileName ? [name] : []),
    ...(rejects ? [name, ...lineErrorText] : []),
  ].join(', ');
}

function nameOfFile(files: readonly DataFile[], number: string): string {
  const names = files.map(({ name }) => text(name));
  return names.length === 1 ? names.join('') : `[${names.join(', ')}][CAST(${number} AS INTEGER) + 1]`;
}

/** Fails where there are more than the source allows. */
async function countBadRows(
  { rejects, maxErrors }: FileScan,
  files: readonly DataFile[],
  table: string,
  bench: Workbench,
): Promise<number> {
  const bad = `FROM ${table} WHERE error IS NOT NULL`;
  const count = Number((await bench.connection.rows(`SELECT count(*) ${bad}`))[0]?.[0]);
  const allowed = rejects ? (maxErrors ?? Infinity) : 0;
  if (count <= allowed) return count;
  const [[file, line, error] = []] = await bench.connection.rows(
    `SELECT file, line, error ${bad} ORDER BY file, line LIMIT 1 OFFSET ${allowed}`,
  );
  const tally = count === 1 ? '1 row is bad' : `${count} rows are bad`;
  const advice = rejects
    ? `${tally}, and max_errors is ${allowed}.`
    : `${tally}. Mend the file or its format, or set \`on_error: reject\` in a source step.`;
  throw new Failure('file_format', `${files[Number(file)]?.name}:${line}: ${error}. ${advice}`);
}
