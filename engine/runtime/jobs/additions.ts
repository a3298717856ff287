import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { failureOf } from '../../algebra/failure';
import { counted } from '../../syntax/counted';
import { sameName } from '../../syntax/names';
import { journalledRuns, readJournal, type Addition, type JournalledFile } from '../../workspace/journal-file';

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
  if (added !== undefined && existsSync(added)) return !isStartOf(added, path, kept);
  return size > kept + addition.bytes || startAt(path, kept, addition.bytes) !== addition.start;
}

/** For a run that starts afresh: clears away what dead runs of its object were adding to files, and gives a warning for each. */
export function abandonAdditions(projectFolder: string, object: string): string[] {
  const warnings: string[] = [];
  for (const { run } of journalledRuns(projectFolder).filter((each) => sameName(each.object, object)))
    try {
      const { entries = [], isAlive } = readJournal(projectFolder, object, run) ?? {};
      for (const change of isAlive
        ? []
        : entries.flatMap((entry) => (entry.kind === 'committing' ? entry.files : []))) {
        if (!('keptBytes' in change) || change.added === undefined || !existsSync(change.added)) continue;
        rmSync(change.added);
        warnings.push(
          `Run ${run} died while it was adding rows to ${change.path}, after its first ${counted(change.keptBytes, 'byte')}. Check those rows: the last may be cut off.`,
        );
      }
    } catch (error) {
      // An old journal that cannot be read is no reason to stop a load.
      if (!failureOf(error)) throw error;
    }
  return warnings;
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
