import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STATE_FOLDER } from './run-log';

/** The folder's name carries the version of the format: a file for each subscription, with nothing but its position. */
function pathOf(projectFolder: string, name: string): string {
  return join(projectFolder, STATE_FOLDER, 'positions_v1', `${encodeURIComponent(name)}.txt`);
}

/** How far changes have been read by a dataflow that has no database to keep that in. */
export function readPosition(projectFolder: string, name: string): string | undefined {
  const path = pathOf(projectFolder, name);
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}

export function writePosition(projectFolder: string, name: string, position: string): void {
  const path = pathOf(projectFolder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, `${position}\n`, { flush: true });
  renameSync(`${path}.new`, path);
}
