import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const NOBODY = 65534;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The processes of one server, with a folder of their own. */
export class Processes {
  readonly folder = mkdtempSync(join(tmpdir(), 'rowline-server-'));
  private readonly children: ChildProcess[] = [];
  private readonly options: SpawnOptions = { cwd: this.folder };

  /** Some servers refuse to run as root. */
  constructor(avoidsRoot = false) {
    if (!avoidsRoot || process.getuid?.() !== 0) return;
    chownSync(this.folder, NOBODY, NOBODY);
    Object.assign(this.options, { uid: NOBODY, gid: NOBODY });
  }

  run(program: string, ...args: string[]) {
    const { status, stderr, stdout, error } = spawnSync(program, args, { ...this.options, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${program} failed: ${error ?? stderr + stdout}`);
  }

  start(program: string, ...args: string[]) {
    const log = openSync(join(this.folder, 'log'), 'a');
    this.children.push(spawn(program, args, { ...this.options, stdio: ['ignore', log, log] }));
  }

  /** Asks until the server answers. */
  async until(ask: () => Promise<unknown>) {
    for (const deadline = Date.now() + 180_000; ; await sleep(200)) {
      const problem = await ask().then(() => undefined, String);
      if (problem === undefined) return;
      if (Date.now() > deadline || this.children.some(({ exitCode }) => exitCode !== null))
        throw new Error(
          `The server did not start: ${problem}\n${readFileSync(join(this.folder, 'log'), 'utf8').slice(-4000)}`,
        );
    }
  }

  async restart(signal: NodeJS.Signals) {
    for (const { spawnargs } of await this.end(signal)) this.start(spawnargs[0], ...spawnargs.slice(1));
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL') {
    await this.end(signal);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private async end(signal: NodeJS.Signals) {
    const running = this.children
      .splice(0)
      .filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
    await Promise.all(running.map((child) => (child.kill(signal), once(child, 'exit'))));
    return running;
  }
}
