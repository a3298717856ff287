import { appendFileSync, closeSync, openSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import type { Follower } from '../../spool';

const COPY_DATA = 'd'.charCodeAt(0);
/** A message starts with its kind, and a length that counts its own four bytes. */
const HEAD_BYTES = 5;
const HELD_BYTES = 1 << 18;

/**
 * Writes the lines of a COPY to a file while `copying` lasts, and gives the length of the longest. Each line is a message.
 * The driver takes as long to make objects of those as the server takes to send them, so it gets only the others.
 */
export async function copyOut<T>(
  socket: Duplex,
  path: string,
  follow: Follower | undefined,
  copying: () => Promise<T>,
): Promise<{ outcome: T; longest: number }> {
  const [parse] = socket.listeners('data') as [(piece: Buffer) => void];
  const file = openSync(path, 'w', 0o600);
  let rest: Buffer = Buffer.alloc(0);
  let [left, longest, isLine] = [0, 0, false];
  let failure: Error | undefined;
  const held: Buffer[] = [];
  let heldBytes = 0;

  const flush = (): void => {
    const lines = Buffer.concat(held.splice(0));
    heldBytes = 0;
    try {
      if (failure) return;
      appendFileSync(file, lines);
      follow?.(lines);
    } catch (error) {
      // Its path tells it from a fault of the connection.
      failure = Object.assign(error as Error, { path: (error as NodeJS.ErrnoException).path ?? path });
    }
  };

  const divert = (more: Buffer): void => {
    const piece = rest.length > 0 ? Buffer.concat([rest, more]) : more;
    let at = 0;
    let size = 0;
    while (left > 0 ? at < piece.length : at + HEAD_BYTES <= piece.length) {
      if (left === 0) {
        isLine = piece[at] === COPY_DATA;
        left = piece.readUInt32BE(at + 1) + (isLine ? -4 : 1);
        if (isLine) at += HEAD_BYTES;
        if (left > longest) longest = left;
      }
      const end = Math.min(at + left, piece.length);
      if (isLine) {
        piece.copyWithin(size, at, end);
        size += end - at;
      } else parse(Buffer.from(piece.subarray(at, end)));
      left -= end - at;
      at = end;
    }
    rest = piece.subarray(at);
    held.push(piece.subarray(0, size));
    if ((heldBytes += size) > HELD_BYTES) flush();
  };

  socket.on('data', divert).off('data', parse);
  try {
    const outcome = await copying();
    flush();
    if (failure) throw failure;
    return { outcome, longest };
  } finally {
    socket.on('data', parse).off('data', divert);
    if (rest.length > 0) parse(rest);
    closeSync(file);
  }
}
