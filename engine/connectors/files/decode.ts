import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { iconv, isUtf8Name } from '../../algebra/encodings';

const BLOCK_BYTES = 1 << 20;

/** Thrown after the last text that was in the declared encoding has been given. */
export class Undecodable extends Error {}

/** A file's bytes in pieces that never end inside a UTF-8 character. Each is valid until the next is asked for. */
async function* blocksOf(path: string): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, (await file.stat()).size + 8));
    for (let position = 0; ;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
      if (bytesRead === 0) return;
      let end = bytesRead;
      if (bytesRead === buffer.length) for (end--; end > bytesRead - 4 && buffer.readUInt8(end) >> 6 === 0b10;) end--;
      position += end;
      yield buffer.subarray(0, end);
    }
  } finally {
    await file.close();
  }
}

/** A file's text in pieces, without its byte-order mark. */
export async function* textOf(
  path: string,
  encoding: string,
  onBytes?: (count: number) => void,
): AsyncGenerator<string> {
  const decoder = iconv.getDecoder(encoding);
  let isFirst = true;
  for await (const block of blocksOf(path)) {
    // Most other encodings would take any UTF-8 file, and garble it.
    if (isFirst && !isUtf8Name(encoding) && block.toString('utf8', 0, 3) === '\uFEFF') {
      throw new Undecodable(`The file starts with the byte-order mark of utf-8, so it is not ${encoding}.`);
    }
    isFirst = false;
    onBytes?.(block.length);
    // Only sound UTF-8 can hold the replacement character as itself.
    yield* upToFault(decoder.write(block), encoding, isUtf8Name(encoding) && isUtf8(block));
  }
  yield* upToFault(decoder.end() ?? '', encoding, false);
}

/** Old Windows programs, and `copy` without `/b`, end a file with Ctrl-Z. */
export const END_MARK = '\x1A';

export async function* withoutEndMark(pieces: AsyncGenerator<string>): AsyncGenerator<string> {
  let held = '';
  for await (const piece of pieces) {
    const text = held + piece;
    held = text.endsWith(END_MARK) ? END_MARK : '';
    yield held ? text.slice(0, -1) : text;
  }
}

/** For a file in UTF-8, which DuckDB must then not read by itself. */
export function hasEndMark({ path }: { readonly path: string }): boolean {
  const [file, last] = [openSync(path, 'r'), Buffer.alloc(1)];
  try {
    readSync(file, last, 0, 1, Math.max(0, fstatSync(file).size - 1));
    return last.toString() === END_MARK;
  } finally {
    closeSync(file);
  }
}

/** A NUL counts as a fault: it is what UTF-16 looks like in any other encoding. */
function* upToFault(text: string, encoding: string, isSound: boolean): Generator<string> {
  const faults = [text.indexOf('\0'), isSound ? -1 : text.indexOf('\uFFFD')].filter((at) => at >= 0);
  yield text.slice(0, Math.min(...faults));
  if (faults.length === 0) return;
  const isNul = text[Math.min(...faults)] === '\0';
  throw new Undecodable(
    isNul ? 'There is a NUL character here, as in UTF-16 or a binary file.' : `These bytes are not ${encoding} text.`,
  );
}
