import type { DuckDBAppender } from '@duckdb/node-api';
import type { FileScan } from '../../algebra/relation';
import { counted } from '../../syntax/counted';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, PlacedRows } from '../files/connector';
import { fieldOf, isTrimmed, trimmed } from '../files/fields';
import { TextReader, watchBytes } from '../files/text-reader';
import { readLayout, USUAL_DELIMITERS, type Layout } from './layout';
import { forEachRecord, type FileRecord, type RecordVisitor } from './records';

/** Splits the files here, since DuckDB knows no line numbers, no titles and few encodings. The values are read in SQL. */
export async function readWithCare(
  scan: FileScan,
  files: readonly DataFile[],
  bench: Workbench,
  most: number,
): Promise<PlacedRows[]> {
  const { format } = scan;
  const definitions = format.columns.map((_, at) => `c${at} VARCHAR`).join(', ');
  const table = await bench.scratchTable(
    `(file INTEGER, line BIGINT, problem VARCHAR, written VARCHAR, ${definitions})`,
  );
  const onBytes = watchBytes(files, bench.options);
  const appender = await bench.connection.appender(table);
  try {
    for (const [number, file] of files.entries()) {
      const read = async (reader: TextReader): Promise<void> => {
        const layout = await readLayout(reader);
        most -= await forEachRecord(reader, layout, appending(appender, scan, number, layout), most);
      };
      if (most > 0) await TextReader.use(file, format, read, onBytes);
    }
    // Closing would flush too, but would hide a failure.
    appender.flushSync();
  } finally {
    appender.closeSync();
  }
  const fields = format.columns.map((column, at) => fieldOf(`c${at}`, column, format));
  return [{ from: table, fields, file: 'file', line: 'line', text: 'written', problem: 'problem' }];
}

function appending(
  appender: DuckDBAppender,
  { format, rejects }: FileScan,
  file: number,
  layout: Layout,
): RecordVisitor {
  const columns = format.columns.map((column, at) => ({
    position: layout.positions[at] ?? 0,
    trims: isTrimmed(column, format),
  }));
  const append = (value: string | undefined): void =>
    value === undefined ? appender.appendNull() : appender.appendVarchar(value);
  return (record, line, written) => {
    const problem = record.problem ?? wrongWidth(record, layout);
    appender.appendInteger(file);
    appender.appendBigInt(BigInt(line));
    append(problem);
    append(rejects && written);
    for (const { position, trims } of columns) {
      const field = problem ? undefined : record.fields[position];
      const isNull =
        field === undefined || (!record.quoted?.[position] && (trims ? trimmed(field) : field) === format.nullText);
      append(isNull ? undefined : field);
    }
    appender.endRow();
  };
}

function wrongWidth({ fields }: FileRecord, { width, delimiter }: Layout): string | undefined {
  if (fields.length === width) return undefined;
  const problem = `the row has ${counted(fields.length, 'field')}, not ${width}`;
  const other = USUAL_DELIMITERS.find(
    (each) => each !== delimiter && fields.join(delimiter).split(each).length === width,
  );
  return other && fields.length < width
    ? `${problem}. It seems that its delimiter is ${JSON.stringify(other)}, not ${JSON.stringify(delimiter)}`
    : problem;
}
