import * as fs from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../algebra/failure';
import { isAlive, THIS_PROCESS, type Process } from './liveness';
import { STATE_FOLDER, stateFolder } from './run-log';

/** The name carries the version of the format. */
const FILE = 'schedules_v1.json';
const LOCK = 'schedules.lock';

/** What a server has to know of one schedule after a restart. Times are in milliseconds since 1970. */
export interface ScheduleState {
  /** Its cron and zone, or its mask. With another, it starts afresh. */
  readonly trigger: string;
  /** All that was due up to this time has been dealt with. */
  handled: number;
  /** The size and time of each file that has been dealt with. */
  files: Record<string, string>;
  /** The due time of which it has been said that it is late. */
  lateFor?: number;
  /** Set from its first start until it will be tried no more, and its notices have gone. */
  active?: { readonly due: number; run?: number; retries: number; retryAt?: number };
}

export type ScheduleStates = Record<string, ScheduleState | undefined>;

export function readScheduleStates(folder: string): ScheduleStates {
  const path = join(folder, STATE_FOLDER, FILE);
  try {
    return fs.existsSync(path) ? (JSON.parse(fs.readFileSync(path, 'utf8')) as ScheduleStates) : {};
  } catch {
    throw new Failure('file_format', `${STATE_FOLDER}/${FILE} is damaged. Remove it, and the schedules start afresh.`);
  }
}

export function writeScheduleStates(folder: string, states: ScheduleStates): void {
  const path = join(stateFolder(folder), FILE);
  fs.writeFileSync(`${path}.new`, JSON.stringify(states), { flush: true });
  fs.renameSync(`${path}.new`, path);
}

/** Makes this process the one that runs the project's schedules, or keeps it so. Gives the other that does instead. */
export function claimSchedules(folder: string): Process | 'taken' | 'kept' {
  const [path, own] = [join(stateFolder(folder), LOCK), JSON.stringify(THIS_PROCESS)];
  try {
    fs.writeFileSync(path, own, { flag: 'wx' });
    return 'taken';
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  const text = fs.readFileSync(path, 'utf8');
  if (text === own) {
    fs.utimesSync(path, new Date(), new Date());
    return 'kept';
  }
  // It is empty while it is being written.
  const holder = text.endsWith('}') ? (JSON.parse(text) as Process) : { host: '', pid: 0 };
  if (isAlive(holder, fs.statSync(path).mtimeMs)) return holder;
  fs.rmSync(path, { force: true });
  return claimSchedules(folder);
}

export function releaseSchedules(folder: string): void {
  if (typeof claimSchedules(folder) === 'string') fs.rmSync(join(folder, STATE_FOLDER, LOCK), { force: true });
}
