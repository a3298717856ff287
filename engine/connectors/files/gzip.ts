import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { isGzip } from '../../algebra/storage';
import { stopIfCancelled } from '../duckdb/connection';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile, FileWriter } from './connector';
import { CUT_OFF, fault } from './faults';
import { PendingFile } from './pending-file';

/** Real data packs to a tenth or a fiftieth, and a bomb to a thousandth. */
const MOST_GROWTH = 400;
const ANY_GROWTH_BYTES = 100_000_000;

export function refuseBomb(file: DataFile, packedBytes: number, bytes: number): void {
  if (bytes > Math.max(ANY_GROWTH_BYTES, MOST_GROWTH * packedBytes))
    throw fault(
      file,
      undefined,
      `It unpacks to over ${MOST_GROWTH} times its size, as a zip bomb does, and is not read.`,
    );
}

/** The same files, with a scratch copy in the place of each that is packed. */
export async function unpacked(files: readonly DataFile[], bench: Workbench): Promise<DataFile[]> {
  const plain: DataFile[] = [];
  for (const file of files) plain.push(isGzip(file.name) ? await unpack(file, bench) : file);
  return plain;
}

async function unpack(file: DataFile, bench: Workbench): Promise<DataFile> {
  const { createGunzip } = await import('node:zlib');
  const [path, { size }] = [bench.scratchFile(), statSync(file.path)];
  let bytes = 0;
  async function* watched(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const piece of pieces) {
      stopIfCancelled(bench.options);
      refuseBomb(file, size, (bytes += piece.length));
      yield piece;
    }
  }
  await pipeline(
    createReadStream(file.path),
    createGunzip({ chunkSize: 1 << 20 }),
    watched,
    createWriteStream(path),
  ).catch((error: NodeJS.ErrnoException) => {
    if (!error.code?.startsWith('Z_')) throw error;
    throw fault(
      file,
      undefined,
      `It cannot be unpacked as gzip: ${error.message}.${error.code === 'Z_BUF_ERROR' ? ` ${CUT_OFF}` : ''}`,
    );
  });
  return { ...file, path };
}

/** For a file whose name says that it is packed: has a scratch file written, and packs that. */
export async function packing(
  file: PendingFile,
  bench: Workbench,
  write: (plain: PendingFile) => Promise<FileWriter>,
): Promise<FileWriter> {
  if (!isGzip(file.name)) return write(file);
  const plain = new PendingFile(
    file.keptBytes > 0 ? (await unpack(file, bench)).path : bench.scratchFile(),
    file.name,
    'append',
  );
  const writer = await write(plain);
  return {
    ...writer,
    async finish(rows) {
      const { createGzip } = await import('node:zlib');
      await writer.finish(rows);
      // A gzip file may have several members, which are read as one.
      file.isAddition = plain.isAddition;
      await pipeline(createReadStream(plain.draft), createGzip(), createWriteStream(file.draft));
    },
  };
}
