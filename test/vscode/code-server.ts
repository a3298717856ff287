import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { browserFor } from '../support/browser';
import { eventually, start } from '../support/command-line';
import { atTheEnd } from '../support/ending';
import { cannotRun } from '../support/needs';
import { Profile } from './profile';
import { obtainCodeServer } from '../support/programs';

const SERVER_FLAGS = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];

export interface CodeServer {
  readonly page: Page;
  readonly profile: Profile;
  /** The ids of the processes that the server has started, whose command lines match. */
  processes(command: RegExp): number[];
  /** Without a folder the window is empty. `payload` names paths that VS Code would get as flags on a desktop. */
  open(folder?: string, payload?: Record<string, string>): Promise<void>;
  stop(): Promise<void>;
}

const started = new Map<string, ReturnType<typeof startServer>>();

/** A real VS Code in a real browser, with the packaged extension installed. Suites share the server, but not a window's state. */
export async function startCodeServer(
  context: Mocha.Context,
  env: NodeJS.ProcessEnv = {},
  isTrusting = true,
): Promise<CodeServer> {
  const key = JSON.stringify([env, isTrusting]);
  if (!started.has(key)) started.set(key, startServer(context, env, isTrusting));
  const { browser, profile, address, pid } = await started.get(key)!;
  const page = await browser.newPage({
    viewport: { width: 1400, height: 850 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  return {
    page,
    profile,
    processes: (command) => offspringOf(pid, command),
    async open(folder, payload = {}) {
      const paths = Object.entries(payload).map(([key, path]) => [key, `vscode-remote://${address}${path}`]);
      const place = folder === undefined ? 'ew=true' : `folder=${encodeURIComponent(folder)}`;
      await page.goto(`http://${address}/?${place}&payload=${encodeURIComponent(JSON.stringify(paths))}`);
    },
    // The server keeps a window's extensions running unless the window says goodbye.
    stop: () => page.goto('about:blank').then(() => page.context().close()),
  };
}

function offspringOf(parent: number, command: RegExp): number[] {
  const all = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).split('\n');
  const below = (pid: number): string[] =>
    all
      .filter((line) => Number(line.trim().split(/ +/)[1]) === pid)
      .flatMap((line) => [line, ...below(parseInt(line))]);
  return below(parent).flatMap((line) => (command.test(line) ? [parseInt(line)] : []));
}

async function startServer(context: Mocha.Context, env: NodeJS.ProcessEnv, isTrusting: boolean) {
  const { inNetwork, launchBeside } = browserFor(context);
  const [node, entry] = obtainCodeServer() ?? cannotRun(context, 'code-server could not be installed with micromamba.');
  const profile = new Profile();
  const config = ['--config', join(profile.folder, 'config.yaml')];
  writeFileSync(config[1], 'auth: none\n');
  env = { ...env, EXTENSIONS_GALLERY: '{}' };
  const installed = await start(node, [entry, ...config, ...(await profile.installFlags())], profile.folder, env)
    .finished;
  assert.equal(installed.status, 0, installed.stderr);

  const flags = [...config, ...profile.flags, ...SERVER_FLAGS, ...(isTrusting ? ['--disable-workspace-trust'] : [])];
  const [program, ...args] = [...inNetwork, node, entry, ...flags];
  const server = start(program, args, profile.folder, env);
  atTheEnd(() => (server.child.kill(), server.finished));
  const address = await eventually(() => /listening on http:\/\/([\d.:]+)/.exec(server.output.stdout)?.[1]);
  const browser = await launchBeside(server.child);
  atTheEnd(() => browser.close());
  return { browser, profile, address, pid: server.child.pid! };
}
