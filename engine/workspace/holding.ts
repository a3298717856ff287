import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beat, isAlive, isGone, THIS_PROCESS, type Process } from './liveness';
import { stateFolder } from './run-log';
import { OWN_TAG, removeTagged } from './temporaries';

/** The name carries the version of the format. */
const FOLDER = 'holdings_v1';

export interface Holder extends Process {
  readonly run: number;
  readonly object: string;
}

/** The first line of a file. Each further one is a folder with temporary files. */
interface Head extends Holder {
  readonly tag: string;
  /** As digests, since a server's address may hold a secret. */
  readonly claims: readonly string[];
}

/** Tells the project's other processes what a run or a dataflow needs for itself, and where it would leave files if it were killed. */
export class Holding {
  private readonly descriptor: number;
  private readonly heartbeat: NodeJS.Timeout;

  private constructor(private readonly path: string) {
    this.descriptor = fs.openSync(path, 'wx');
    this.heartbeat = beat(this.descriptor);
  }

  /** Each writes its own file before it reads the others. So two that come together may both give way, but never both hold. */
  static take(projectFolder: string, run: number, object: string, names: readonly string[]): Holding | Holder {
    const folder = join(stateFolder(projectFolder), FOLDER);
    const claims = names.map((name) => createHash('sha256').update(name).digest('hex').slice(0, 16));
    fs.mkdirSync(folder, { recursive: true });
    const holding = new Holding(join(folder, `${randomUUID()}.jsonl`));
    try {
      holding.write({ ...THIS_PROCESS, run, object, tag: OWN_TAG, claims }, tmpdir());
      const others = fs
        .readdirSync(folder)
        .flatMap((name) => (holding.path.endsWith(name) ? [] : living(folder, name)));
      const rival = others.find((other) => other.claims.some((claim) => claims.includes(claim)));
      if (rival) holding.release();
      return rival ?? holding;
    } catch (error) {
      holding.release();
      throw error;
    }
  }

  /** One without claims, for the temporary folder. It has no rival. */
  static ofTemporaries(projectFolder: string, run: number, object: string): Holding {
    return Holding.take(projectFolder, run, object, []) as Holding;
  }

  /** To be called before a temporary file is made there. */
  willUse(folder: string): void {
    this.write(folder);
  }

  release(): void {
    clearInterval(this.heartbeat);
    fs.closeSync(this.descriptor);
    fs.rmSync(this.path, { force: true });
  }

  private write(...lines: (Head | string)[]): void {
    fs.writeFileSync(this.descriptor, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
}

/** The holder, if it is alive. What a dead one has left is cleared away. */
function living(folder: string, name: string): Head[] {
  const path = join(folder, name);
  try {
    const [lines, { mtimeMs }] = [fs.readFileSync(path, 'utf8').split('\n').slice(0, -1), fs.statSync(path)];
    const [head = { host: '', pid: 0, run: 0, object: '', tag: '', claims: [] }, ...used] = lines.map(
      (line) => JSON.parse(line) as unknown,
    ) as [Head?, ...string[]];
    if (!isGone(head, mtimeMs)) return isAlive(head, mtimeMs) ? [head] : [];
    for (const each of used) removeTagged(each, head.tag);
    fs.rmSync(path, { force: true });
  } catch {
    // It has just been released, or what it left is another user's. Neither is a reason to stop a load.
  }
  return [];
}
