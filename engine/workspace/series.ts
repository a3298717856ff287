import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { nameKey } from '../syntax/names';
import { STATE_FOLDER, stateFolder } from './run-log';

/** The names carry the versions of the formats. */
type Shelf = 'profiles_v1' | 'scores_v1';

/** What is kept of one thing over time, as a line of JSON each. Lines are only added, so no process needs a lock. */
export class Series<T extends { readonly time: string }> {
  private readonly path: string;

  constructor(
    private readonly folder: string,
    shelf: Shelf,
    name: string,
    configuration = '',
  ) {
    const digest = createHash('sha256')
      .update(nameKey(JSON.stringify([name, configuration])))
      .digest('hex');
    const readable = nameKey(name)
      .replace(/[^a-z\d]+/g, '_')
      .slice(-40);
    this.path = join(folder, STATE_FOLDER, shelf, `${readable}-${digest.slice(0, 16)}.jsonl`);
  }

  /** The earliest first. A line that a crash has cut short is left out. */
  all(): T[] {
    const lines = fs.existsSync(this.path) ? fs.readFileSync(this.path, 'utf8').split('\n') : [];
    return lines.flatMap((line) => {
      try {
        return [JSON.parse(line) as T];
      } catch {
        return [];
      }
    });
  }

  add(entry: T): void {
    stateFolder(this.folder);
    fs.mkdirSync(dirname(this.path), { recursive: true });
    fs.appendFileSync(this.path, `\n${JSON.stringify(entry)}`);
  }
}
