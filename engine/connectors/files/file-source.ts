import { statSync } from 'node:fs';
import { Failure } from '../../algebra/failure';
import type { FileScan } from '../../algebra/relation';
import { literal, sqlType, text } from '../../sql/duckdb/basics';
import { DuckDbFailure } from '../duckdb/connection';
import type { Workbench } from '../duckdb/workbench';
import { FILE_CONNECTORS } from '../index';
import type { DataFile, Field, PlacedRows, SkimmedRows } from './connector';
import { isBad, problemsOf, type CheckedField } from './row-checks';

export interface Extraction {
  /** A query for the scan's columns. */
  readonly query: string;
  /** Whether the query may still give up, and the files then have to be read with care. */
  readonly isSkimmed: boolean;
  readonly rejected: number;
}

const QUICK_FROM_BYTES = 1_000_000;
const DOUBT = '<doubt>';

/**
 * Large files are first skimmed: DuckDB reads them itself, and gives up at the first row that is in any way unusual.
 * Only reading with care decides that a row is bad, so both ways have one meaning.
 */
export async function extractFiles(
  scan: FileScan,
  files: readonly DataFile[],
  bench: Workbench,
  mayGiveUp: boolean,
): Promise<Extraction> {
  const connector = FILE_CONNECTORS[scan.format.type];
  const bytes = files.reduce((sum, { path }) => sum + statSync(path).size, 0);
  const skimmed =
    mayGiveUp && bytes >= (bench.options.quickFrom ?? QUICK_FROM_BYTES)
      ? await connector.skim(scan, files, bench)
      : undefined;
  if (skimmed) return { query: skimmedQuery(scan, files, skimmed), isSkimmed: true, rejected: 0 };

  const { columns } = scan.format;
  const definitions = columns.map(({ type }, at) => `v${at} ${sqlType(type)}`).join(', ');
  const table = await bench.scratchTable(`(${definitions}, file INTEGER, line BIGINT, error VARCHAR, text VARCHAR)`);
  for (const rows of await connector.read(scan, files, bench))
    await bench.connection.run(`INSERT INTO ${table} ${checkedQuery(scan, rows)}`);
  const rejected = await countBadRows(scan, files, table, bench);
  const values = outputs(scan, nameOfFile(files, 'file'), ['line', 'error', 'text']);
  return { query: `SELECT ${values} FROM ${table}`, isSkimmed: false, rejected };
}

/** Whether this is a skimmed query giving up. */
export function isGivingUp(error: unknown): boolean {
  return (
    error instanceof DuckDbFailure &&
    (error.message.startsWith(DOUBT) || /^CSV Error|CSV (Parser|file)/i.test(error.message))
  );
}

/** The rows with each field's value in a column `v0`, `v1` and so on. */
function withValues(
  scan: FileScan,
  from: string,
  fields: readonly Field[],
  file: string,
): { typed: string; checked: CheckedField[] } {
  const values = fields.map(({ value }, at) => `${value} AS v${at}`).join(', ');
  const checked = scan.format.columns.flatMap((column, at) =>
    fields[at] ? [{ ...fields[at], column, value: `v${at}` }] : [],
  );
  return { typed: `(SELECT *, ${file} AS file_number, ${values} FROM ${from})`, checked };
}

function skimmedQuery(scan: FileScan, files: readonly DataFile[], { from, fields, file, doubts }: SkimmedRows): string {
  const { typed, checked } = withValues(scan, from, fields, file);
  const nulls = scan.rejects
    ? [scan.rejects.line, scan.rejects.error, scan.rejects.text].map(({ type }) => literal(null, type))
    : [];
  // As a condition, the check holds for the columns that no later step reads too.
  const check = [...checked.map(isBad), ...doubts].map((doubt) => `WHEN ${doubt} THEN error('${DOUBT}')`).join(' ');
  return `SELECT ${outputs(scan, nameOfFile(files, 'file_number'), nulls)} FROM ${typed} WHERE CASE ${check} ELSE true END`;
}

function checkedQuery(scan: FileScan, rows: PlacedRows): string {
  const { typed, checked } = withValues(scan, rows.from, rows.fields, rows.file);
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
    : `${tally}. Mend the file or its format, or set \`on_error: reject\`.`;
  throw new Failure('file_format', `${files[Number(file)]?.name}:${line}: ${error}. ${advice}`);
}
