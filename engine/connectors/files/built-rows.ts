import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Failure } from '../../algebra/failure';
import { CSV, type Format } from '../../algebra/storage';
import { jsonObject } from '../../sql/duckdb/write-json';
import { stopIfCancelled } from '../duckdb/connection';
import type { Workbench } from '../duckdb/workbench';
import type { FileWriter } from './connector';
import { TextReader } from './text-reader';
import { PendingFile } from './pending-file';
import { textWriter } from './text-writer';
import type { Texts } from './texts';

/** Thrown by a `RowBuilder` at a value that the file cannot hold. */
export class Unwritable extends Error {}

/** Makes the bytes of a file from its rows' texts, which are spelt as the format says. */
export interface RowBuilder {
  readonly head?: Buffer;
  readonly tail?: Buffer;
  /** Rows count from 1. */
  row(values: readonly Texts[], number: number): Buffer;
}

/** For files that SQL cannot write. DuckDB hands the rows over as JSON. */
export async function builtWriter(
  { columns }: Format,
  builder: RowBuilder,
  file: PendingFile,
  bench: Workbench,
): Promise<FileWriter> {
  file.isAddition = file.keptBytes > 0;
  const scratch = new PendingFile(bench.scratchFile(), file.name, 'replace');
  const values = (names: readonly string[]): string[] => [
    jsonObject(names, columns, { keyOf: (_, at) => `f${at}`, isQuoted: true }),
  ];
  const writer = await textWriter(CSV, { head: '', values }, scratch, bench);
  let number = 0;
  const built = (line: string): Buffer => {
    try {
      return builder.row(positional(JSON.parse(line)) as readonly Texts[], ++number);
    } catch (error) {
      throw error instanceof Unwritable
        ? new Failure('file_format', `Row ${number} for ${file.name}: ${error.message}`)
        : error;
    }
  };
  async function* bytes(reader: TextReader): AsyncGenerator<Buffer> {
    if (builder.head && !file.isAddition) yield builder.head;
    while (reader.hasMore) {
      stopIfCancelled(bench.options);
      await reader.fill();
      yield Buffer.concat(
        reader
          .advance(reader.text.lastIndexOf('\n') + 1)
          .split('\n')
          .slice(0, -1)
          .map(built),
      );
    }
    if (builder.tail) yield builder.tail;
  }
  return {
    ...writer,
    async finish(rows) {
      await writer.finish(rows);
      await TextReader.use({ ...file, path: scratch.draft }, CSV, (reader) =>
        pipeline(bytes(reader), createWriteStream(file.draft)),
      );
    },
  };
}

function positional(value: unknown): Texts {
  return typeof value === 'object' && value !== null ? Object.values(value).map(positional) : (value as string | null);
}
