import * as fs from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../algebra/failure';
import { sameName } from '../syntax/names';
import { LOG_VERSION, type RunEvent, type RunStatus } from './run-events';

export const STATE_FOLDER = '.rowline';

function runsFolder(projectFolder: string): string {
  return join(projectFolder, STATE_FOLDER, 'runs');
}

/** The log of one run. Each event is written at once, so that a run that is killed leaves what it had. */
export class RunLog {
  private constructor(
    readonly run: number,
    private readonly descriptor: number,
  ) {}

  /** The log of the run after this one, unless another has just taken that number. */
  static after(latest: number, projectFolder: string): RunLog | undefined {
    if (fs.mkdirSync(runsFolder(projectFolder), { recursive: true }))
      fs.writeFileSync(join(projectFolder, STATE_FOLDER, '.gitignore'), '*\n');
    try {
      return new RunLog(latest + 1, fs.openSync(join(runsFolder(projectFolder), `${latest + 1}.jsonl`), 'wx'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      return undefined;
    }
  }

  write(event: RunEvent): void {
    fs.writeFileSync(this.descriptor, `${JSON.stringify(event)}\n`);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}

/** 0 where there has been none. */
export function latestRun(projectFolder: string): number {
  const names = fs.existsSync(runsFolder(projectFolder)) ? fs.readdirSync(runsFolder(projectFolder)) : [];
  return names.reduce((latest, name) => Math.max(latest, Number(/^(\d+)\.jsonl$/.exec(name)?.[1] ?? 0)), 0);
}

export function readRunLog(projectFolder: string, wanted?: number): RunEvent[] {
  const latest = latestRun(projectFolder);
  if (latest === 0) throw new Failure('execution', 'Nothing has been run in this project yet.');
  const name = `${wanted ?? latest}.jsonl`;
  const path = join(runsFolder(projectFolder), name);
  if (!fs.existsSync(path)) throw new Failure('execution', `There is no run ${wanted}. The latest is ${latest}.`);
  const events = readLines<RunEvent>(path, `${STATE_FOLDER}/runs/${name}`, 'Remove it to read the rest.');
  if (events[0]?.kind === 'run' && events[0].version > LOG_VERSION) {
    throw new Failure('file_format', `Run ${events[0].run} was logged by a newer Rowline. Update Rowline to read it.`);
  }
  return events;
}

/** The status is left out where the run has not ended, or was killed. */
export function latestRunOf(projectFolder: string, object: string): { run: number; status?: RunStatus } | undefined {
  for (let run = latestRun(projectFolder); run > 0; run--) {
    const events = fs.existsSync(join(runsFolder(projectFolder), `${run}.jsonl`)) ? readRunLog(projectFolder, run) : [];
    const [first, last] = [events[0], events.at(-1)];
    if (first && sameName(first.object, object)) return { run, status: last?.kind === 'end' ? last.status : undefined };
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
