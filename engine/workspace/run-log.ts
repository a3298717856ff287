import * as fs from 'node:fs';
import { join } from 'node:path';
import { Failure, failureOf } from '../algebra/failure';
import { sameName } from '../syntax/names';
import { HEARTBEAT_MILLISECONDS } from './liveness';
import { endOf, LOG_VERSION, type Happening, type RunEvent, type RunStatus } from './run-events';

export const STATE_FOLDER = '.rowline';

/** So many numbers without a log are a gap that retention has left. */
const LONGEST_GAP = 100;

/** It has to be there before anything is written into it. */
export function stateFolder(projectFolder: string): string {
  const folder = join(projectFolder, STATE_FOLDER);
  const ignoring = join(folder, '.gitignore');
  // With `recursive`, Node would call a read-only disk a missing file.
  if (!fs.existsSync(folder)) fs.accessSync(projectFolder, fs.constants.W_OK);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.statSync(ignoring, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignoring, '*\n');
  return folder;
}

function runsFolder(projectFolder: string): string {
  return join(projectFolder, STATE_FOLDER, 'runs');
}

export function logPath(projectFolder: string, run: number): string {
  return join(runsFolder(projectFolder), `${run}.jsonl`);
}

/** It has the number of a run that is the latest or nearly so, which saves listing all logs. */
function hintPath(projectFolder: string): string {
  return join(projectFolder, STATE_FOLDER, 'latest-run');
}

/** The log of one run. Each event is written at once, so that a run that is killed leaves what it had. */
export class RunLog {
  /** Why it has ended before its run did. */
  problem?: string;
  private bytes = 0;
  private isHeadKept = false;

  private constructor(
    readonly run: number,
    private readonly descriptor: number,
  ) {}

  /** The log of the run after this one, unless another has just taken that number. */
  static after(latest: number, projectFolder: string): RunLog | undefined {
    fs.mkdirSync(join(stateFolder(projectFolder), 'runs'), { recursive: true });
    fs.writeFileSync(hintPath(projectFolder), `${latest + 1}\n`);
    try {
      return new RunLog(latest + 1, fs.openSync(logPath(projectFolder, latest + 1), 'wx'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      return undefined;
    }
  }

  /** Without its first line a run could not be recovered. A load does not fail for want of a later one. */
  write(event: RunEvent): void {
    if (this.problem) return;
    const line = `${JSON.stringify(event)}\n`;
    try {
      fs.writeFileSync(this.descriptor, line);
      this.bytes += Buffer.byteLength(line);
    } catch (error) {
      fs.ftruncateSync(this.descriptor, this.bytes);
      if (this.bytes === 0) throw error;
      this.problem = failureOf(error)?.message ?? String(error);
    }
  }

  /** Makes its first line last through a power cut. A recovery finds the run by that. */
  keepHead(): void {
    if (!this.isHeadKept) fs.fsyncSync(this.descriptor);
    this.isHeadKept = true;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}

/** 0 where there has been none. */
export function latestRun(projectFolder: string): number {
  const hint = hintPath(projectFolder);
  let latest = fs.existsSync(hint) ? Number(/^(\d+)\n$/.exec(fs.readFileSync(hint, 'utf8'))?.[1]) : NaN;
  if (!fs.existsSync(logPath(projectFolder, latest))) return allRuns(projectFolder).at(-1) ?? 0;
  while (fs.existsSync(logPath(projectFolder, latest + 1))) latest++;
  return latest;
}

/** Whether this run has only just taken its number, and not yet said what it is. */
export function isStarting(projectFolder: string, run: number): boolean {
  const stats = fs.statSync(logPath(projectFolder, run), { throwIfNoEntry: false });
  return stats?.size === 0 && Math.abs(Date.now() - stats.mtimeMs) < HEARTBEAT_MILLISECONDS;
}

/** From the oldest on. */
export function allRuns(projectFolder: string): number[] {
  const names = fs.existsSync(runsFolder(projectFolder)) ? fs.readdirSync(runsFolder(projectFolder)) : [];
  return names.flatMap((name) => (/^\d+\.jsonl$/.test(name) ? [parseInt(name)] : [])).sort((a, b) => a - b);
}

/** From the latest back. The first few take no longer among many than among few. */
export function* runsBackwards(projectFolder: string): Generator<number> {
  let run = latestRun(projectFolder);
  for (let gap = 0; run > 0 && gap < LONGEST_GAP; run--) {
    gap = fs.existsSync(logPath(projectFolder, run)) ? 0 : gap + 1;
    if (gap === 0) yield run;
  }
  if (run > 0)
    yield* allRuns(projectFolder)
      .filter((each) => each <= run)
      .reverse();
}

export function addToLog(projectFolder: string, run: number, happening: Happening): void {
  if (!fs.existsSync(logPath(projectFolder, run))) return;
  fs.appendFileSync(
    logPath(projectFolder, run),
    `${JSON.stringify({ time: new Date().toISOString(), ...happening })}\n`,
  );
}

export function readRunLog(projectFolder: string, wanted?: number): RunEvent[] {
  const run = wanted ?? latestRun(projectFolder);
  const [name, path] = [`${run}.jsonl`, logPath(projectFolder, run)];
  if (!fs.existsSync(path)) {
    const latest = latestRun(projectFolder);
    throw new Failure(
      'execution',
      latest === 0 ? 'Nothing has been run in this project yet.' : `There is no run ${run}. The latest is ${latest}.`,
    );
  }
  const events = readLines<RunEvent>(path, `${STATE_FOLDER}/runs/${name}`, 'Remove it to read the rest.');
  if (events[0]?.kind === 'run' && events[0].version > LOG_VERSION) {
    throw new Failure('file_format', `Run ${events[0].run} was logged by a newer Rowline. Update Rowline to read it.`);
  }
  return events;
}

/** The status is left out where the run has not ended, or was killed. */
export function latestRunOf(projectFolder: string, object: string): { run: number; status?: RunStatus } | undefined {
  for (const run of runsBackwards(projectFolder)) {
    // The log of another object may be damaged further down.
    const [, named = object] =
      /^.*?"object":"([^"\\\n]+)"/.exec(fs.readFileSync(logPath(projectFolder, run), 'utf8')) ?? [];
    const events = sameName(named, object) ? readRunLog(projectFolder, run) : [];
    if (sameName(events[0]?.object ?? '', object)) return { run, status: endOf(events)?.status };
  }
  return undefined;
}

/** A file with a JSON value on each line. `advice` says what to do about a damaged one. */
export function readLines<T>(path: string, name: string, advice: string): T[] {
  // What follows the last line end is still being written.
  return fs
    .readFileSync(path, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line, at) => {
      try {
        return JSON.parse(line) as T;
      } catch {
        throw new Failure('file_format', `${name}:${at + 1}: This line is damaged. ${advice}`);
      }
    });
}
