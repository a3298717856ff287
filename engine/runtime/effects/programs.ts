import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import { stopIfCancelled } from '../../connectors/duckdb/connection';
import { pathIn } from '../../connectors/files/mask';
import { counted } from '../../syntax/counted';
import type { Launch } from '../launch';
import { needed, type Effect } from './effect';
import { endWithOffspring } from './offspring';

const MAX_OUTPUT_BYTES = 16_000_000;

interface Ended {
  /** Left out where it did not start, or was killed. */
  readonly status?: number;
  readonly output: string;
  readonly errors: string;
  readonly problem?: string;
}

/** A bare name is looked for on the PATH. */
function located(program: string, { folder }: Launch): string {
  return /[\\/]/.test(program) ? pathIn(folder, program) : program;
}

function execute(program: string, args: readonly string[], launch: Launch): Promise<Ended> {
  const options = { cwd: launch.folder, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise<Ended>((resolve) => {
    const child = execFile(located(program, launch), args, options, (error, stdout, stderr) => {
      const [output = '', errors = ''] = [stdout, stderr].map((text) => text.replace(/[\r\n]+$/, ''));
      const status = !error ? 0 : typeof error.code === 'number' ? error.code : undefined;
      resolve({
        status,
        output,
        errors,
        problem: error ? `${program} ${whatHappened(error)}. ${errors.slice(-2000)}`.trim() : undefined,
      });
    });
    const end = (): void => endWithOffspring(child);
    launch.signal?.addEventListener('abort', end);
    child.on('close', () => launch.signal?.removeEventListener('abort', end));
    child.stdin?.end();
  }).catch((error: NodeJS.ErrnoException) => ({
    output: '',
    errors: '',
    problem: `${program} ${whatHappened(error)}.`,
  }));
}

/** Node's own message repeats the arguments, which may hold a password. */
function whatHappened({
  code,
  signal,
}: {
  readonly code?: string | number | null;
  readonly signal?: string | null;
}): string {
  if (typeof code === 'number') return `ended with the status ${code}`;
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
    return `wrote over ${counted(MAX_OUTPUT_BYTES, 'byte')}, and was stopped`;
  if (!code) return `was ended by ${signal}`;
  return `cannot be started (${code}). Is it on the PATH? A script or a shell's command needs its shell named as the program`;
}

/** Blanks separate the arguments, except inside double quotes. */
function split(line: string): string[] {
  return (line.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ''));
}

function resultFor(flag: string, { status, output, errors, problem }: Ended): Value {
  if (flag === '8')
    return status === undefined
      ? (problem ?? null)
      : `${String(status).padStart(7)}: ${[output, errors].filter(Boolean).join('\n')}`;
  if (problem === undefined) return Number(flag) % 2 === 0 ? output : null;
  if (flag === '0' || flag === '1') throw new Failure('execution', problem);
  return flag === '4' || flag === '5' ? problem : null;
}

async function detach(program: string, args: readonly string[], launch: Launch): Promise<null> {
  const child = spawn(located(program, launch), args, {
    cwd: launch.folder,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
    throw new Failure('execution', `${program} ${whatHappened(error)}.`);
  });
  child.unref();
  return null;
}

async function exec(program: Value | undefined, args: readonly string[], flag: string, launch: Launch): Promise<Value> {
  const name = needed(program, 'The program');
  stopIfCancelled(launch);
  if (flag === '256') return detach(name, args, launch);
  const ended = await execute(name, args, launch);
  stopIfCancelled(launch);
  return resultFor(flag, ended);
}

export const PROGRAM_EFFECTS: Readonly<Record<string, Effect>> = {
  exec: {
    changes: true,
    pretend: () => '',
    leavesRowline: true,
    perform: ([program, ...args], _, { launch }) =>
      exec(
        program,
        args.map((arg, at) => needed(arg, `Argument ${at + 1}`)),
        '0',
        launch,
      ),
  },
  'exec with a flag': {
    changes: true,
    pretend: ([, , flag]) => (flag === '256' ? null : resultFor(flag ?? '0', { status: 0, output: '', errors: '' })),
    leavesRowline: true,
    perform: ([program, line, flag], _, { launch }) => exec(program, split(line ?? ''), flag ?? '0', launch),
  },
};
