import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, failureOf } from '../algebra/failure';
import type { HistoryOptions } from '../project/definitions/monitoring';
import { nameKey, sameName } from '../syntax/names';
import { journalledRuns, readJournal } from './journal-file';
import { endOf, type RunEvent, type RunStatus } from './run-events';
import { allRuns, logPath, readRunLog, runsBackwards, STATE_FOLDER } from './run-log';

export interface RunSummary {
  readonly run: number;
  readonly object: string;
  /** In UTC, as ISO 8601 has it. */
  readonly started: string;
  /** One that is `killed` has no end, and no process either. One that is `unreadable` has the cause as its `error`. */
  readonly status: RunStatus | 'running' | 'killed' | 'unreadable';
  readonly seconds: number;
  readonly configuration?: string;
  readonly schedule?: string;
  /** Those that its targets have been given. */
  readonly rows: number;
  readonly warnings: number;
  readonly error?: string;
}

export interface Wanted {
  readonly object?: string;
  readonly status?: string;
  readonly limit: number;
}

const MOST_REMEMBERED = 20_000;
/** A dashboard asks for the same runs every few seconds. */
const ENDED = new Map<string, RunSummary>();

/** The latest first. */
export function recentRuns(folder: string, { object, status, limit }: Wanted): RunSummary[] {
  const found: RunSummary[] = [];
  for (const run of limit > 0 ? runsBackwards(folder) : []) {
    const summary = readSummary(folder, run);
    const isWanted =
      summary && sameName(summary.object, object ?? summary.object) && summary.status === (status ?? summary.status);
    if (isWanted && found.push(summary) === limit) break;
  }
  return found;
}

/** Undefined for a run that has only just taken its number, or has just been removed. */
export function readSummary(folder: string, run: number): RunSummary | undefined {
  const path = logPath(folder, run);
  const { size, mtimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
  const key = `${path} ${size} ${mtimeMs}`;
  try {
    const summary = ENDED.get(key) ?? summaryOf(folder, readRunLog(folder, run));
    if (ENDED.size > MOST_REMEMBERED) ENDED.clear();
    if (summary && summary.status !== 'running' && summary.status !== 'killed') ENDED.set(key, summary);
    return summary;
  } catch (error) {
    const failure = failureOf(error);
    if (!failure) throw error;
    const unknown = { object: '', started: '', seconds: 0, rows: 0, warnings: 0 };
    return failure.failureClass === 'file_format'
      ? { ...unknown, run, status: 'unreadable', error: failure.message }
      : undefined;
  }
}

export function summaryOf(folder: string, events: readonly RunEvent[]): RunSummary | undefined {
  const [first, end] = [events[0], endOf(events)];
  if (first?.kind !== 'run') return undefined;
  const { run, object, time: started, configuration, schedule } = first;
  const isRunning = !end && (readJournal(folder, object, run)?.isAlive ?? Date.now() - Date.parse(started) < 1000);
  const last = isRunning ? Date.now() : Date.parse(events.at(-1)?.time ?? started);
  const loads = events
    .flatMap((event) => (event.kind === 'finish' ? (event.links ?? []) : []))
    .filter(({ target }) => target !== undefined);
  return {
    ...{ run, object, started, configuration, schedule },
    status: end?.status ?? (isRunning ? 'running' : 'killed'),
    seconds: end?.seconds ?? (last - Date.parse(started)) / 1000,
    rows: loads.reduce((sum, { rows = 0 }) => sum + rows, 0),
    warnings: events.filter(({ kind }) => kind === 'warning').length,
    error: events.flatMap((event) => (event.kind === 'error' ? event.message : []))[0],
  };
}

/** In any process. */
export function runningOf(folder: string, isWanted: (object: string) => boolean): RunSummary[] {
  const own = journalledRuns(folder).filter(({ object }) => isWanted(object));
  return own.flatMap(({ run }) => readSummary(folder, run) ?? []).filter(({ status }) => status === 'running');
}

/** A run looks for this file, and is cancelled once it is there. */
export function abortPath(folder: string, run: number): string {
  return join(folder, STATE_FOLDER, `abort-${run}`);
}

export function askToAbort(folder: string, run: number): void {
  if (summaryOf(folder, readRunLog(folder, run))?.status !== 'running')
    throw new Failure('execution', `Run ${run} is not running.`);
  writeFileSync(abortPath(folder, run), '');
}

/** It has a file for each object, with the number of its latest success. The name carries the version of the format. */
function successesFolder(folder: string): string {
  return join(folder, STATE_FOLDER, 'successes_v1');
}

/** Without that run's log, a recovery would take the object for one that has never run, and load it all again. */
export function noteSuccess(folder: string, object: string, run: number): void {
  mkdirSync(successesFolder(folder), { recursive: true });
  writeFileSync(join(successesFolder(folder), `${nameKey(object)}.run`), String(run));
}

function latestSuccesses(folder: string): number[] {
  const names = existsSync(successesFolder(folder)) ? readdirSync(successesFolder(folder)) : [];
  return names.map((name) => Number(readFileSync(join(successesFolder(folder), name), 'utf8')));
}

/** Removes the runs that are past the retention, but for the latest and those that a recovery goes by. */
export function prune(
  folder: string,
  { keep_for: seconds = Infinity, keep_runs: most = Infinity }: Partial<HistoryOptions>,
): void {
  if (seconds === Infinity && most === Infinity) return;
  const runs = allRuns(folder);
  const needed = new Set([...journalledRuns(folder).map(({ run }) => run), ...latestSuccesses(folder)]);
  for (const [at, run] of runs.slice(0, -1).entries()) {
    if (needed.has(run)) continue;
    const ended = statSync(logPath(folder, run), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (runs.length - at <= most && Date.now() - ended < seconds * 1000) return;
    rmSync(logPath(folder, run), { force: true });
  }
}
