import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import type { Addition, JournalledFile } from '../../workspace/journal-file';

const START_BYTES = 4096;
const COMPARED_BYTES = 1 << 20;

export function additionOf(draft: string): Addition {
  const { size: bytes } = statSync(draft);
  return { bytes, start: startAt(draft, 0, bytes) };
}

/** Whether putting the file back would take more out of it than this change has put in. */
export function holdsOthersRows(change: JournalledFile): boolean {
  const { path, addition } = change;
  const isUntouched = 'backup' in change && change.backup !== undefined && !existsSync(change.backup);
  if (!addition || isUntouched) return false;
  const { keptBytes: kept = 0, added } = 'keptBytes' in change ? change : {};
  const { size = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  if (size <= kept) return false;
  // Only a part may have been added, and another run's rows after that.
  if (added !== undefined) return !existsSync(added) || !isStartOf(added, path, kept);
  return size > kept + addition.bytes || startAt(path, kept, addition.bytes) !== addition.start;
}

/** Whether the file's bytes from that position on are the first of `whole`. */
function isStartOf(whole: string, path: string, position: number): boolean {
  for (let at = 0; ; at += COMPARED_BYTES) {
    const own = bytesAt(path, position + at, COMPARED_BYTES);
    if (own.length === 0) return true;
    if (!own.equals(bytesAt(whole, at, own.length))) return false;
  }
}

function startAt(path: string, position: number, most: number): string {
  return createHash('sha256')
    .update(bytesAt(path, position, Math.min(most, START_BYTES)))
    .digest('hex')
    .slice(0, 32);
}

function bytesAt(path: string, position: number, most: number): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(most)];
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, most, position));
  } finally {
    closeSync(file);
  }
}
