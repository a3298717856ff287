import type { DebugProtocol } from '@vscode/debugprotocol';
import { Failure, failureOf } from '../../engine/algebra/failure';
import type { Launch } from '../../engine/runtime/launch';
import type { Branch } from '../../engine/tools/debug/branch';
import { Breakpoints } from '../../engine/tools/debug/breakpoints';
import { DebuggedRun, type DebugListener } from '../../engine/tools/debug/debugged-run';
import { debuggedTest } from '../../engine/tools/unit-tests/debugged';
import type { RowCall } from '../../engine/tools/debug/row-call';
import type { Move } from '../../engine/tools/debug/stop';
import { CAPABILITIES } from './capabilities';
import { consoleLine } from './console';
import { Inspector } from './inspector';
import { checkedArguments, programIn } from './launching';
import { Places } from './places';
import { RUN_NEWS, type RowRequests, type RunNews } from './protocol';

type OnThread<T = object> = T & { readonly threadId: number; readonly singleThread?: boolean };

/** What Rowline says to each request of one debug session. */
export class Conversation {
  private places = new Places();
  private readonly inspector = new Inspector();
  private readonly cancellation = new AbortController();
  private launched?: { readonly run: DebuggedRun; readonly folder: string; readonly noDebug?: boolean };
  private isConfigured = false;
  private stopsAtErrors = false;
  private ended?: Promise<void>;

  constructor(
    private readonly secrets: Launch['secrets'],
    private readonly emit: (event: string, body?: object) => void,
  ) {}

  handlerOf(command: string): ((args: never) => unknown) | undefined {
    return new Map(Object.entries(this.handlers)).get(command);
  }

  async end(): Promise<void> {
    this.cancellation.abort();
    await this.ended;
  }

  private readonly handlers: Record<string, (args: never) => unknown> = {
    initialize: (client: DebugProtocol.InitializeRequestArguments) => {
      this.places = new Places(client);
      this.emit('initialized');
      return CAPABILITIES;
    },
    launch: (given: Record<string, unknown>) => this.launch(given),
    configurationDone: () => {
      this.isConfigured = true;
      this.startIfReady();
    },
    terminate: async () => {
      if (!this.ended) this.emit('terminated');
      await this.end();
    },
    disconnect: () => this.end(),

    setBreakpoints: (args: DebugProtocol.SetBreakpointsArguments) => ({ breakpoints: this.setBreakpoints(args) }),
    breakpointLocations: (args: DebugProtocol.BreakpointLocationsArguments) => ({ breakpoints: this.locations(args) }),
    setExceptionBreakpoints: ({ filters = [] }: DebugProtocol.SetExceptionBreakpointsArguments) => {
      this.stopsAtErrors = filters.length > 0;
      if (this.launched && !this.launched.noDebug) this.launched.run.stopsAtErrors = this.stopsAtErrors;
    },

    threads: () => ({ threads: [...(this.launched?.run.branches ?? [])].map(([id, { name }]) => ({ id, name })) }),
    pause: () => this.launched?.run.pause(),
    continue: (args: OnThread) => {
      this.move(args, 'continue');
      return { allThreadsContinued: false };
    },
    next: (args: OnThread) => this.move(args, 'over'),
    stepIn: (args: OnThread) => this.move(args, 'into'),
    stepOut: (args: OnThread) => this.move(args, 'out'),
    stepBack: (args: OnThread) => this.move(args, 'back'),
    reverseContinue: (args: OnThread) => this.move(args, 'reverse'),

    stackTrace: (args: DebugProtocol.StackTraceArguments) => this.stackTrace(args),
    scopes: ({ frameId }: DebugProtocol.ScopesArguments) => ({ scopes: this.inspector.scopes(frameId) }),
    variables: async ({ variablesReference }: DebugProtocol.VariablesArguments) => ({
      variables: await this.inspector.variables(variablesReference),
    }),
    setVariable: (args: DebugProtocol.SetVariableArguments) => this.inspector.set(args),
    evaluate: (args: DebugProtocol.EvaluateArguments) => this.evaluate(args),
    exceptionInfo: (args: OnThread) => {
      const { failure } = this.stopped(args).stop ?? {};
      return { exceptionId: failure?.failureClass ?? '', description: failure?.message, breakMode: 'always' };
    },

    rowlineStop: (args: OnThread) => this.rowOf(args).view(),
    rowlinePassedRows: (args: OnThread<RowRequests['rowlinePassedRows']['arguments']>) =>
      this.rowOf(args).passed(args.link, args.offset),
    rowlineTrace: (args: OnThread<RowRequests['rowlineTrace']['arguments']>) =>
      this.rowOf(args).trace(args.link, args.row),
  };

  private launch(given: Record<string, unknown>): void {
    if (this.launched) throw new Failure('execution', 'This debug session has its run already.');
    const args = checkedArguments(given);
    const { configuration, memory, noDebug } = args;
    const { folder, file, breakpoints } = this.places.open(args.program);
    const { project } = breakpoints;
    const set = Object.entries(args.set ?? {}).map(([name, value]) => [name, String(value)] as const);
    const { secrets, cancellation } = this;
    const onActivity: Launch['onActivity'] = (activity) => this.tell({ activity });
    const launch = { project, folder, configuration, set, memory, secrets, signal: cancellation.signal, onActivity };
    const options = { ...args, stopOnEntry: args.stopOnEntry && !noDebug };
    const object = project.sources.objectIn(file);
    const debugged =
      object?.kind === 'test' ? debuggedTest(launch, object) : { launch, program: programIn(project, file) };
    const run = new DebuggedRun(
      debugged.launch,
      debugged.program,
      noDebug ? new Breakpoints(project) : breakpoints,
      options,
      this.listener(folder),
    );
    run.stopsAtErrors = this.stopsAtErrors && !noDebug;
    this.launched = { run, folder, noDebug };
    this.startIfReady();
  }

  private startIfReady(): void {
    if (!this.launched || this.ended || !(this.isConfigured || this.launched.noDebug)) return;
    const unforeseen = (error: unknown): 'failed' => {
      this.emit('output', {
        category: 'stderr',
        output: `${failureOf(error)?.message ?? `Rowline has a fault: ${String(error)}`}\n`,
      });
      return 'failed';
    };
    this.ended = this.launched.run
      .perform()
      .catch(unforeseen)
      .then((status) => {
        this.emit('exited', { exitCode: status === 'succeeded' ? 0 : 1 });
        this.emit('terminated');
      });
  }

  private listener(folder: string): DebugListener {
    return {
      onEvent: (event) => {
        const line = consoleLine(event);
        const position = 'position' in event ? event.position : undefined;
        if (line) this.emit('output', { ...line, ...(position && this.places.toEditor(folder, position)) });
        if (event.kind !== 'print' && event.kind !== 'row') this.tell({ event });
      },
      onOutput: (text) => this.emit('output', { category: 'console', output: `${text}\n` }),
      onBranch: (threadId, state) => {
        this.inspector.forget(threadId);
        if (state === 'resumed') this.emit('continued', { threadId, allThreadsContinued: false });
        else this.emit('thread', { threadId, reason: state === 'started' ? 'started' : 'exited' });
      },
      onStop: (threadId, { reason, breakpoints, failure }) => {
        const hitBreakpointIds = breakpoints?.length ? breakpoints : undefined;
        this.emit('stopped', { threadId, reason, text: failure?.message, hitBreakpointIds, allThreadsStopped: false });
      },
    };
  }

  private tell(news: RunNews): void {
    this.emit(RUN_NEWS, news);
  }

  private setBreakpoints({
    source,
    breakpoints: wishes = [],
  }: DebugProtocol.SetBreakpointsArguments): DebugProtocol.Breakpoint[] {
    const { folder, file, breakpoints } = this.places.open(source.path ?? '');
    const set = breakpoints.set(
      file,
      wishes.map((wish) => ({ ...wish, ...this.places.fromEditor(wish) })),
    );
    return set.map(({ id, position, problem }, at) => {
      if (!position) return { id, verified: false, message: problem, line: wishes[at]?.line };
      const { source: own, line, column } = this.places.toEditor(folder, position);
      return { id, verified: true, source: own, line, column: wishes[at]?.column === undefined ? undefined : column };
    });
  }

  private locations({
    source,
    line,
    column = 0,
    endLine = line,
    endColumn = Infinity,
  }: DebugProtocol.BreakpointLocationsArguments): DebugProtocol.BreakpointLocation[] {
    const { folder, file, breakpoints } = this.places.open(source.path ?? '');
    const spots = new Map(breakpoints.spotsIn(file).map((spot) => [spot.span.start, spot]));
    const found = [...spots.values()]
      .sort((a, b) => a.span.start - b.span.start)
      .map((spot) => this.places.toEditor(folder, breakpoints.project.positionOf(spot)))
      .filter((spot) => spot.line >= line && spot.line <= endLine);
    // The first of a line is the line's own.
    return found.flatMap((spot, at) =>
      (spot.line === line && spot.column < column) || (spot.line === endLine && spot.column > endColumn)
        ? []
        : { line: spot.line, column: found[at - 1]?.line === spot.line ? spot.column : undefined },
    );
  }

  private move(args: OnThread, move: Move): void {
    this.launched?.run.resume(this.stopped(args), move, args.singleThread);
    this.inspector.forget(args.threadId);
  }

  private stackTrace(args: DebugProtocol.StackTraceArguments): DebugProtocol.StackTraceResponse['body'] {
    const { stack, host } = this.stopped(args);
    const { startFrame = 0, levels } = args;
    const stackFrames = stack.slice(startFrame, levels ? startFrame + levels : undefined).map((call) => ({
      id: this.inspector.calls.add(args.threadId, call),
      name: call.name,
      ...this.places.toEditor(this.launched?.folder ?? '', host.breakpoints.project.positionOf(call.place)),
    }));
    return { stackFrames, totalFrames: stack.length };
  }

  private async evaluate({
    expression,
    frameId,
  }: DebugProtocol.EvaluateArguments): Promise<DebugProtocol.EvaluateResponse['body']> {
    const innermost = [...(this.launched?.run.branches.values() ?? [])].find(({ stop }) => stop)?.stack[0];
    const call = frameId === undefined ? innermost : this.inspector.calls.get(frameId).thing;
    if (!call) throw new Failure('execution', 'Expressions are evaluated while the run is stopped.');
    const { value, type } = await call.evaluate(expression);
    return { result: value, type, variablesReference: 0 };
  }

  private stopped({ threadId }: OnThread): Branch {
    const branch = this.launched?.run.branches.get(threadId);
    if (!branch?.stop) throw new Failure('execution', `Thread ${threadId} is not stopped.`);
    return branch;
  }

  private rowOf(args: OnThread): RowCall {
    const { row } = this.stopped(args).stop ?? {};
    if (!row) throw new Failure('execution', 'The run is not stopped at a row.');
    return row;
  }
}
