import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from '../../scripts/paths';

export function start(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const finished = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, output, finished };
}

/** Runs the built command. */
export function rowline(cwd: string, ...args: string[]) {
  return start(process.execPath, [CLI, ...args], cwd).finished;
}

/** Gives the first answer that is not empty or false. */
export async function eventually<T>(ask: () => T | Promise<T>, what = String(ask)): Promise<NonNullable<T>> {
  for (let tries = 0; tries < 600; tries++, await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Waited in vain for ${what}`);
}
