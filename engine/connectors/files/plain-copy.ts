import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { iconv } from '../../algebra/encodings';
import { failureOf } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile } from './connector';
import { TextReader, watchBytes } from './text-reader';

/**
 * Copies the files' rows into scratch files that DuckDB can read: UTF-8, with no title and no header. It gives undefined
 * where bytes are not in the encoding, since only the careful reader knows their line.
 */
export async function plainCopies(
  files: readonly DataFile[],
  format: Format,
  bench: Workbench,
  passTop: (reader: TextReader) => Promise<unknown>,
): Promise<string[] | undefined> {
  const onBytes = watchBytes(files, bench.options);
  const copies: string[] = [];
  for (const file of files) {
    const path = bench.scratchFile();
    const copy = async (reader: TextReader): Promise<void> => {
      await passTop(reader);
      // Readers drop one byte-order mark, which must not be the first value's own.
      await pipeline(
        reader.rest(),
        iconv.encodeStream('utf-8', { addBOM: true }),
        createWriteStream(path, { mode: 0o600 }),
      );
    };
    try {
      await TextReader.use(file, format, copy, onBytes);
    } catch (error) {
      if (failureOf(error)?.failureClass === 'file_format') return undefined;
      throw error;
    }
    copies.push(path);
  }
  return copies;
}
