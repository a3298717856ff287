import { hostname } from 'node:os';

export const HEARTBEAT_MILLISECONDS = 2000;

export interface Process {
  readonly host: string;
  readonly pid: number;
}

export const THIS_PROCESS: Process = { host: hostname(), pid: process.pid };

/** For a process that touches a file at each heartbeat, and has last done so at this time. */
export function isAlive({ host, pid }: Process, touched: number): boolean {
  const isFresh = Date.now() - touched < 15 * HEARTBEAT_MILLISECONDS;
  if (!isFresh || host !== THIS_PROCESS.host) return isFresh;
  try {
    // The signal 0 only asks whether the process is there.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
