import * as fs from 'node:fs';
import { join } from 'node:path';
import { Failure, failureOf } from '../algebra/failure';
import type { Value } from '../algebra/scalar';
import { nameKey } from '../syntax/names';
import { beat, isAlive } from './liveness';
import type { FlowFigures } from './run-events';
import { readLines, STATE_FOLDER } from './run-log';

/** A change to the lines below needs a new version, and a way to read the old ones. Version 2 adds database servers, and 3 `Addition`s. */
export const JOURNAL_VERSION = 3;

export interface JournalHead {
  readonly kind: 'head';
  readonly version: number;
  readonly host: string;
  readonly pid: number;
  readonly configuration?: string;
  readonly set: readonly (readonly [name: string, text: string])[];
}

/** A step of an object's file, or with the address `` the object itself. */
export interface StepReference {
  readonly object: string;
  readonly address: string;
}

/**
 * A path names one performance of a step, such as `/2/#3/0` for the first step in the third round of a loop. What happens
 * within it has paths that go on from there.
 */
export type JournalEntry = { readonly path: string } & (
  | { readonly kind: 'begun'; readonly step: StepReference; readonly outline: string }
  | Finished
  /** It is final where the condition has effects. */
  | { readonly kind: 'decided'; readonly holds: boolean; readonly isFinal: boolean }
  /** `order` counts the assignments of the run, whose branches write them down only as their steps end. */
  | {
      readonly kind: 'set';
      readonly frame: string;
      readonly name: string;
      readonly value: Value;
      readonly order: number;
    }
  /** Nothing that happens within counts unless the whole finishes: for `recover_as_unit`, `catch` and `finally`. */
  | { readonly kind: 'unit' }
  | { readonly kind: 'once'; readonly object: string }
  | Committing
  | { readonly kind: 'committed'; readonly token: string }
);

export interface Finished {
  readonly kind: 'finished';
  readonly path: string;
  /** Left out for a part of a step, such as a cycle. */
  readonly step?: StepReference & { readonly fingerprint: string };
}

/** A dataflow is about to change its targets. */
export interface Committing {
  readonly kind: 'committing';
  readonly path: string;
  readonly token: string;
  readonly object: string;
  readonly figures: FlowFigures;
  readonly finished: Finished;
  readonly databases: readonly {
    readonly datastore: string;
    /** For a DuckDB file: its path as the user wrote it. */
    readonly written?: string;
    /** For a server: the values of the variables in its settings. */
    readonly variables?: readonly (readonly [name: string, value: Value])[];
    /** Set where no marker can prove the commit. */
    readonly isUnmarked?: boolean;
  }[];
  readonly files: readonly JournalledFile[];
}

export type JournalledFile = {
  readonly path: string;
  readonly temporaries: readonly string[];
  readonly addition?: Addition;
} & ({ keptBytes: number; addedBytes: number; added?: string } | { backup?: string });

/** Tells the bytes that a dataflow adds to a file from those of another run. `start` is a digest of the first. */
export interface Addition {
  readonly bytes: number;
  readonly start: string;
}

/** What a run has done so far, from which another can go on. It is kept until a run of its object succeeds. */
export class JournalFile {
  private readonly heartbeat: NodeJS.Timeout;
  private bytes = 0;
  /** After one entry is lost, no later one may be written. */
  private failure?: Failure;

  private constructor(private readonly descriptor: number) {
    this.heartbeat = beat(descriptor);
  }

  /** Only its owner may read it, since variables may hold secrets. */
  static create(
    projectFolder: string,
    object: string,
    run: number,
    lines: readonly (JournalHead | JournalEntry)[],
  ): JournalFile {
    const path = join(folderOf(projectFolder), fileName(object, run));
    fs.mkdirSync(folderOf(projectFolder), { recursive: true });
    fs.rmSync(path, { force: true });
    const journal = new JournalFile(fs.openSync(path, 'a', 0o600));
    try {
      journal.write(lines);
    } catch (error) {
      journal.close();
      throw error;
    }
    return journal;
  }

  write(lines: readonly (JournalHead | JournalEntry)[]): void {
    if (this.failure) throw this.failure;
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    this.recording(() => fs.writeFileSync(this.descriptor, text));
    this.bytes += Buffer.byteLength(text);
    // Asked after writing, so that a recovery either has these lines or is noticed here.
    if (fs.fstatSync(this.descriptor).size === this.bytes) return;
    const message = 'This run gave no sign of life for too long, and another has recovered it.';
    throw (this.failure = new Failure('limit', message));
  }

  /** Makes what has been written last through a power cut. */
  flush(): void {
    this.recording(() => fs.fsyncSync(this.descriptor));
  }

  close(): void {
    clearInterval(this.heartbeat);
    fs.closeSync(this.descriptor);
  }

  private recording(write: () => void): void {
    try {
      write();
    } catch (error) {
      const cause = failureOf(error)?.message ?? String(error);
      const message = `The run cannot record its progress in ${STATE_FOLDER}. ${cause} Then go on with --recover.`;
      throw (this.failure = new Failure('unsettled', message, undefined, cause));
    }
  }
}

export interface StoredJournal {
  readonly head: JournalHead;
  readonly entries: readonly JournalEntry[];
  /** Whether its process is there, and has given a sign of life lately. */
  readonly isAlive: boolean;
}

export function readJournal(projectFolder: string, object: string, run: number): StoredJournal | undefined {
  const path = join(folderOf(projectFolder), fileName(object, run));
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  const [head, ...entries] = stats
    ? readLines<JournalHead | JournalEntry>(
        path,
        `${STATE_FOLDER}/recovery/${fileName(object, run)}`,
        'Run the job without --recover.',
      )
    : [];
  if (!stats || head?.kind !== 'head') return undefined;
  if (head.version > JOURNAL_VERSION)
    throw new Failure('file_format', `Run ${run} was made by a newer Rowline. Update Rowline to recover it.`);
  return {
    head,
    entries: entries as JournalEntry[],
    isAlive: isAlive(head, stats.mtimeMs),
  };
}

/**
 * Its process may only have been suspended. It then finds its journal longer than it left it, and does nothing more.
 * Gives false if it has woken up already, and so has more than these entries.
 */
export function takeOverJournal(projectFolder: string, object: string, run: number, entries: number): boolean {
  fs.appendFileSync(join(folderOf(projectFolder), fileName(object, run)), ' ');
  return readJournal(projectFolder, object, run)?.entries.length === entries;
}

/** Removes the journals of the object's runs up to this one, but for those that are `running`. Only the latest run can be recovered. */
export function removeJournals(
  projectFolder: string,
  object: string,
  lastRun: number,
  running: readonly number[],
): void {
  for (const { object: own, run } of journalledRuns(projectFolder))
    if (run <= lastRun && own === nameKey(object) && !running.includes(run))
      fs.rmSync(join(folderOf(projectFolder), fileName(object, run)), { force: true });
}

/** The runs that have not succeeded, and can be recovered or are running. Their objects' names are in lower case. */
export function journalledRuns(projectFolder: string): { object: string; run: number }[] {
  return (fs.existsSync(folderOf(projectFolder)) ? fs.readdirSync(folderOf(projectFolder)) : []).flatMap((name) => {
    const [, object, run] = /^(.+)\.(\d+)\.jsonl$/.exec(name) ?? [];
    return object === undefined ? [] : [{ object, run: Number(run) }];
  });
}

function folderOf(projectFolder: string): string {
  return join(projectFolder, STATE_FOLDER, 'recovery');
}

function fileName(object: string, run: number): string {
  return `${nameKey(object)}.${run}.jsonl`;
}
