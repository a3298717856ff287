import { futimesSync } from 'node:fs';
import { hostname } from 'node:os';

export const HEARTBEAT_MILLISECONDS = 2000;
const DAY_MILLISECONDS = 86_400_000;

export interface Process {
  readonly host: string;
  readonly pid: number;
}

export const THIS_PROCESS: Process = { host: hostname(), pid: process.pid };

/** Touches the file at each heartbeat. */
export function beat(descriptor: number): NodeJS.Timeout {
  return setInterval(() => futimesSync(descriptor, new Date(), new Date()), HEARTBEAT_MILLISECONDS).unref();
}

/** For a process that touches a file at each heartbeat, and has last done so at this time. */
export function isAlive(other: Process, touched: number): boolean {
  return Date.now() - touched < 15 * HEARTBEAT_MILLISECONDS && !isGone(other, touched);
}

/** One that is not alive may be only suspended. One that is gone will not come back. */
export function isGone({ host, pid }: Process, touched: number): boolean {
  if (host !== THIS_PROCESS.host) return Date.now() - touched > DAY_MILLISECONDS;
  try {
    // The signal 0 only asks whether the process is there.
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM';
  }
}
