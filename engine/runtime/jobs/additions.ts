import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import type { Addition, JournalledFile } from '../../workspace/journal-file';

const START_BYTES = 4096;

export function additionOf(draft: string): Addition {
  const { size: bytes } = statSync(draft);
  return { bytes, start: startAt(draft, 0, bytes) };
}

/** Whether putting the file back would take more out of it than this change has put in. */
export function holdsOthersRows(change: JournalledFile): boolean {
  const { path, addition } = change;
  const isUntouched = 'backup' in change && change.backup !== undefined && !existsSync(change.backup);
  if (!addition || isUntouched) return false;
  const kept = 'keptBytes' in change ? change.keptBytes : 0;
  const { size = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return size > kept && (size > kept + addition.bytes || startAt(path, kept, addition.bytes) !== addition.start);
}

function startAt(path: string, position: number, most: number): string {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(Math.min(most, START_BYTES))];
  try {
    const read = bytes.subarray(0, readSync(file, bytes, 0, bytes.length, position));
    return createHash('sha256').update(read).digest('hex').slice(0, 32);
  } finally {
    closeSync(file);
  }
}
