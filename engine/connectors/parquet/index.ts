import type { DuckDBType } from '@duckdb/node-api';
import { nameInFile } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import type { StoredColumn } from '../../algebra/stored';
import type { Format } from '../../algebra/storage';
import { isNested } from '../../algebra/nested';
import { MAX_PRECISION } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { duckdb } from '../../sql/duckdb';
import { text } from '../../sql/duckdb/basics';
import { nameKey, namesOf, sameName, suggestion } from '../../syntax/names';
import { DuckDbFailure } from '../duckdb/connection';
import { storedValue } from '../duckdb/stored-types';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, FileConnector, PlacedRows } from '../files/connector';
import { fieldOf } from '../files/fields';
import { exactPath } from '../files/mask';
import { storedTexts, written, writtenNull } from './nested';

export const connector: FileConnector = {
  async skim({ format }, files, bench) {
    const [rows, other] = await pieces(format, files, bench);
    return rows && !other ? { ...rows, doubts: [] } : undefined;
  },

  read: ({ format }, files, bench) => pieces(format, files, bench),

  async write({ columns }, file, bench) {
    const earlier = file.keptBytes > 0 ? reader([file]) : undefined;
    if (earlier) {
      const nulls = columns.map((column) => `${writtenNull(column.type)} AS ${identifier(nameInFile(column))}`);
      checkSameColumns(file, await describe(file, bench), await columnsOf(`SELECT ${nulls.join(', ')}`, bench));
    }
    const earlierRows = earlier ? Number((await bench.connection.rows(`SELECT count(*) FROM ${earlier}`))[0]?.[0]) : 0;
    return {
      statement(rows, names) {
        const values = columns.map(
          (column, at) => `${written(names[at] ?? '', column.type)} AS ${identifier(nameInFile(column))}`,
        );
        // Unfenced, a column would be declared as required in each run that happens to have no NULL in it.
        const added = `SELECT ${values.join(', ')} FROM ${duckdb.fenced(rows, names)}`;
        const query = earlier ? `SELECT * FROM ${earlier} UNION ALL ${added}` : added;
        return `COPY (${query}) TO ${text(file.draft)} (FORMAT parquet, USE_TMP_FILE false)`;
      },
      earlierRows,
      finish: () => Promise.resolve(),
    };
  },
};

export interface ParquetColumn extends StoredColumn {
  readonly stored: DuckDBType;
}

async function columnsOf(query: string, bench: Workbench): Promise<ParquetColumn[]> {
  const result = await bench.connection.run(`${query} LIMIT 0`);
  return result
    .columnTypes()
    .map((stored, at) => ({ name: result.columnName(at), sqlType: stored.alias ?? stored.toString(), stored }));
}

function reader(files: readonly DataFile[]): string {
  return `read_parquet([${files.map(({ path }) => text(exactPath(path))).join(', ')}], hive_partitioning = false)`;
}

export async function describe(file: DataFile, bench: Workbench): Promise<ParquetColumn[]> {
  try {
    return await columnsOf(`SELECT * FROM ${reader([file])}`, bench);
  } catch (error) {
    throw error instanceof DuckDbFailure
      ? new Failure('file_format', `${file.name} cannot be read as a Parquet file. ${error.message}`)
      : error;
  }
}

/** Neighbours with the same columns are read together. DuckDB would cast the others to the first file's types. */
async function pieces(format: Format, files: readonly DataFile[], bench: Workbench): Promise<PlacedRows[]> {
  const groups: { first: number; files: DataFile[]; stored: ParquetColumn[] }[] = [];
  for (const [at, file] of files.entries()) {
    const stored = await describe(file, bench);
    await refuseWideDecimals(file, format, stored, bench);
    const last = groups.at(-1);
    if (last && described(last.stored) === described(stored)) last.files.push(file);
    else groups.push({ first: at, files: [file], stored });
  }
  return groups.map(({ first, files: group, stored }) => {
    const nested: string[] = [];
    const fields = format.columns.map((declared) => {
      const [name, { type, nullable }] = [nameInFile(declared), declared];
      const at = stored.findIndex((column) => nameKey(column.name.trim()) === nameKey(name));
      const column = stored[at];
      if (!column)
        throw new Failure(
          'file_format',
          `${group[0]?.name} has no column '${name}'.${suggestion(name, namesOf(stored))}`,
        );
      if (isNested(type)) {
        nested.push(`, ${storedTexts(`c${at}`, column.stored, type, `${group[0]?.name}: ${name}`)} AS texts${at}`);
        return fieldOf(`texts${at}`, declared, format);
      }
      const { value, text, alwaysFits } = storedValue(`c${at}`, column.sqlType, type);
      return { value, text, isGiven: `c${at} IS NOT NULL`, isProven: alwaysFits && nullable };
    });
    const renamed = `${reader(group)} AS stored (${stored.map((_, at) => `c${at}`).join(', ')})`;
    return {
      from: `(SELECT *, ${first} + file_index AS file, file_row_number + 1 AS line${nested.join('')} FROM ${renamed})`,
      fields,
      file: 'file',
      line: 'line',
      text: `concat_ws(',', ${fields.map((field) => `coalesce(${field.text}, '')`).join(', ')})`,
      problem: 'NULL',
    };
  });
}

/** DuckDB reads a decimal of over 38 digits as a double, which rounds it. */
async function refuseWideDecimals(
  file: DataFile,
  format: Format,
  stored: readonly StoredColumn[],
  bench: Workbench,
): Promise<void> {
  const wanted = format.columns.map((column) => nameKey(nameInFile(column)));
  const doubles = stored.filter(
    ({ name, sqlType }) => sqlType.includes('DOUBLE') && wanted.includes(nameKey(name.trim())),
  );
  if (doubles.length === 0) return;
  const schema = `parquet_schema(${text(exactPath(file.path))})`;
  const wide = await bench.connection.rows(`SELECT name FROM ${schema} WHERE precision > ${MAX_PRECISION}`);
  const [name] =
    wide.find(([each]) =>
      doubles.some(({ name: own, sqlType }) => sameName(own, each ?? '') || sqlType !== 'DOUBLE'),
    ) ?? [];
  if (!name) return;
  const advice = `Have it written with at most ${MAX_PRECISION}, or as text.`;
  throw new Failure(
    'file_format',
    `${file.name} has '${name}' as a decimal of too many digits to read exactly. ${advice}`,
  );
}

function described(columns: readonly StoredColumn[]): string {
  return columns.map(({ name, sqlType }) => `${name} ${sqlType}`).join(', ');
}

function checkSameColumns(file: DataFile, stored: readonly StoredColumn[], columns: readonly StoredColumn[]): void {
  const [had, given] = [described(stored), described(columns)];
  if (nameKey(had) !== nameKey(given))
    throw new Failure('file_format', `${file.name} has the columns (${had}), so rows with (${given}) cannot be added.`);
}
