import type { DebugProtocol } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CLI } from '../../scripts/paths';

export interface Wish extends Partial<DebugProtocol.SourceBreakpoint> {
  /** A text of the line, instead of its number. */
  at?: string;
}

const running = new Set<Debugger>();

export async function endDebuggers() {
  for (const each of running) await each.end();
}

/** Talks to `rowline dap` as an editor does. */
export class Debugger {
  readonly events: DebugProtocol.Event[] = [];
  readonly child;
  readonly closed;
  threadId = 1;
  private readonly responses = new Map<number, (response: DebugProtocol.Response) => void>();
  private wake = () => {};
  private seen = 0;
  private seq = 0;

  constructor(
    readonly folder: string,
    env: NodeJS.ProcessEnv = {},
    nodeArguments: string[] = [],
  ) {
    this.child = spawn(process.execPath, [...nodeArguments, CLI, 'dap'], {
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.closed = once(this.child, 'close').then(() => {
      running.delete(this);
      this.receive({ type: 'event', event: 'closed' });
    });
    running.add(this);
    let pending = Buffer.alloc(0);
    this.child.stdout.on('data', (data) => {
      pending = Buffer.concat([pending, data]);
      for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(pending.toString('latin1', 0, 40)));) {
        const end = header[0].length + Number(header[1]);
        if (pending.length < end) break;
        this.receive(JSON.parse(pending.toString('utf8', header[0].length, end)));
        pending = pending.subarray(end);
      }
    });
  }

  /** Sets everything up and lets the run start. `breakpoints` are by file. */
  async start(program: string, breakpoints: Record<string, Wish[]> = {}, launch: object = {}, errors = false) {
    await this.ask('initialize', { adapterID: 'rowline' });
    await this.ask('launch', { program: join(this.folder, program), ...launch });
    for (const [file, wishes] of Object.entries(breakpoints)) {
      for (const { verified, message } of await this.breakAt(file, ...wishes)) assert.ok(verified, message);
    }
    await this.ask('setExceptionBreakpoints', { filters: errors ? ['errors'] : [] });
    await this.ask('configurationDone');
    return this;
  }

  async ask(command: string, args: object = {}) {
    const seq = ++this.seq;
    const text = JSON.stringify({ seq, type: 'request', command, arguments: { threadId: this.threadId, ...args } });
    this.child.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    const { success, message, body } = await new Promise<DebugProtocol.Response>((resolve) =>
      this.responses.set(seq, resolve),
    );
    if (!success) throw new Error(message);
    return body;
  }

  async breakAt(file: string, ...wishes: Wish[]): Promise<DebugProtocol.Breakpoint[]> {
    const path = join(this.folder, file);
    const lineOf = (text = '') =>
      this.linesOf(path).findIndex((line) => line.includes(text)) + 1 || assert.fail(`No line has ${text}`);
    const breakpoints = wishes.map(({ at, ...wish }) => ({ line: lineOf(at), ...wish }));
    return (await this.ask('setBreakpoints', { source: { path }, breakpoints })).breakpoints;
  }

  /** The body of the next stop, or nothing if the run ends first. */
  async halt(): Promise<DebugProtocol.StoppedEvent['body'] | undefined> {
    for (; ; await new Promise<void>((resolve) => (this.wake = resolve))) {
      for (const { event, body } of this.events.slice(this.seen)) {
        this.seen++;
        assert.notEqual(event, 'closed', 'The adapter has gone.');
        if (event === 'terminated') return undefined;
        if (event === 'stopped') return ((this.threadId = body.threadId), body);
      }
    }
  }

  /** The next stop in short, as `breakpoint: Big, row 2`, or `end`. A statement is given by its object and its line's text. */
  async stop() {
    const stop = await this.halt();
    if (!stop) return 'end';
    const [{ name, source, line }] = await this.stack();
    return `${stop.reason}: ${/, row \d+$/.test(name) ? name : `${name} ${this.linesOf(source!.path!)[line - 1].trim()}`}`;
  }

  /** Makes these moves, and gives where each stops. */
  async go(...moves: string[]) {
    const stops = [];
    for (const move of moves) {
      await this.ask(move);
      stops.push(await this.stop());
    }
    return stops;
  }

  /** All stops from the next one to the end. */
  async allStops() {
    const stops = [await this.stop()];
    while (stops.at(-1) !== 'end') stops.push(...(await this.go('continue')));
    return stops.slice(0, -1);
  }

  async stack(): Promise<DebugProtocol.StackFrame[]> {
    return (await this.ask('stackTrace')).stackFrames;
  }

  async places() {
    return (await this.stack()).map(({ name, source, line }) => `${name} @ ${basename(source!.path!)}:${line}`);
  }

  async scopes(depth = 0): Promise<DebugProtocol.Scope[]> {
    return (await this.ask('scopes', { frameId: (await this.stack())[depth].id })).scopes;
  }

  async reference(scope: string, depth = 0) {
    return ((await this.scopes(depth)).find(({ name }) => name === scope) ?? assert.fail(`There is no scope ${scope}.`))
      .variablesReference;
  }

  async variables(scope: string, depth = 0): Promise<DebugProtocol.Variable[]> {
    return (await this.ask('variables', { variablesReference: await this.reference(scope, depth) })).variables;
  }

  async values(scope = 'Row', depth = 0) {
    return Object.fromEntries((await this.variables(scope, depth)).map(({ name, value }) => [name, value]));
  }

  async evaluate(expression: string, depth = 0): Promise<string> {
    return (await this.ask('evaluate', { expression, frameId: (await this.stack())[depth].id })).result;
  }

  output(category: string): string[] {
    const texts = this.events
      .filter(({ event, body }) => event === 'output' && body.category === category)
      .map(({ body }) => body.output);
    return texts.join('').split('\n').slice(0, -1);
  }

  get exitCode(): number | undefined {
    return this.events.find(({ event }) => event === 'exited')?.body.exitCode;
  }

  async end() {
    if (running.has(this)) await Promise.race([this.ask('disconnect'), this.closed]);
    await this.closed;
  }

  private linesOf(path: string) {
    return readFileSync(path, 'utf8').split(/\r?\n/);
  }

  private receive(message: Partial<DebugProtocol.Event & DebugProtocol.Response>) {
    if (message.type === 'response')
      return this.responses.get(message.request_seq!)?.(message as DebugProtocol.Response);
    this.events.push(message as DebugProtocol.Event);
    this.wake();
  }
}
