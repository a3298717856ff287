import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { failureOf, type Failure } from '../algebra/failure';
import type { Catch, Runnable } from '../algebra/program';
import { stopIfCancelled } from '../connectors/duckdb/connection';
import { Engine } from '../connectors/duckdb/engine';
import { withoutOtherFiles } from '../connectors/duckdb/other-files';
import { Workbench } from '../connectors/duckdb/workbench';
import { Turns } from '../connectors/turns';
import type { CountedLink } from '../expressions/scope';
import type { Project } from '../project/project';
import { sameName } from '../syntax/names';
import { placeText, type FlowFigures, type Happening } from '../workspace/run-events';
import { performCall } from './effects';
import { Evaluator } from './evaluator';
import { selectValue } from './flow/select';
import type { Frame } from './frame';
import type { Launch } from './launch';

export interface Purpose {
  emit(happening: Happening): void;
  /** Left out in a preview, which changes nothing. */
  readonly run?: number;
  /** The links whose numbers of rows its expressions may ask for. */
  readonly countedLinks?: () => readonly CountedLink[];
  /** Set where the failures of validation rules are logged: how many rows of each. */
  readonly sampleRows?: number;
  /** Is told of each dataflow before it starts. What it gives is told of the end, with the figures if that was a success. */
  readonly onDataflow?: (
    dataflow: Runnable & { kind: 'dataflow' },
    frame: Frame,
    session: Session,
  ) => Promise<DataflowEnd>;
}

export type DataflowEnd = (outcome: FlowFigures | { readonly error: unknown }) => Promise<void>;

/** Timers cannot wait longer than about 24 days. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** What all steps of one run or preview share. */
export class Session {
  /** The latest figures of each dataflow that has finished, by its name in lower case. */
  readonly figures = new Map<string, FlowFigures>();
  /** The paths that a filtered run would have moved or deleted. A loop over an inbox has to see them go. */
  readonly goneFiles = new Set<string>();
  private countedLinks?: readonly CountedLink[];

  private constructor(
    readonly launch: Launch,
    readonly purpose: Purpose,
    readonly engine: Engine,
    readonly evaluator: Evaluator,
    /** Keeps parallel branches from loading one table, or from changing a variable, at the same time. */
    readonly turns: Turns,
    readonly close: () => Promise<void>,
  ) {}

  static async use<T>(launch: Launch, purpose: Purpose, work: (session: Session) => Promise<T>): Promise<T> {
    const session = Session.open(launch, purpose);
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  }

  /** It has to be closed. */
  static open(launch: Launch, purpose: Purpose, turns = new Turns()): Session {
    const engine = new Engine(launch);
    const connection = engine.connect();
    const evaluator = new Evaluator(connection, {
      call: (name, args, frame) => performCall(name, args, frame, session),
      select: (relation, frame) => selectValue(relation, frame, session),
    });
    const close = (): Promise<void> => (connection.close(), engine.close());
    const session: Session = new Session(launch, purpose, engine, evaluator, turns, close);
    return session;
  }

  /** Where nothing may be changed: what a warning calls the one who looks. */
  onlyLooks({ circumstances }: Frame): string | undefined {
    return this.purpose.run === undefined ? 'A preview' : circumstances.isInspecting ? 'The debugger' : undefined;
  }

  /** Whether a link has to be counted even where that takes a statement of its own. */
  counts(dataflow: string, link: string): boolean {
    const isMeant = (name: string, asked = name): boolean => sameName(name, asked);
    const asked = this.launch.countLinks ? [{}] : (this.countedLinks ??= this.purpose.countedLinks?.() ?? []);
    return asked.some((each: CountedLink) => isMeant(dataflow, each.dataflow) && isMeant(link, each.link));
  }

  /** Whether to leave undone what could not be taken back at the end. If so, it says that. */
  withholds(deed: string, frame: Frame): boolean {
    if (this.launch.discardsChanges)
      this.say('note', frame, `Not done in ${this.launch.standIns ? 'a test' : 'a filtered run'}: ${deed}.`);
    return this.launch.discardsChanges === true;
  }

  /** What may be run of a user's SQL, if anything. */
  permitted(sql: string, frame: Frame): string | undefined {
    if (!this.launch.discardsChanges) return sql;
    const { rest, omitted } = withoutOtherFiles(sql);
    for (const deed of omitted) this.withholds(deed, frame);
    return rest || undefined;
  }

  withBench<T>(work: (bench: Workbench) => Promise<T>): Promise<T> {
    return Workbench.use(this.engine, this.launch.folder, work);
  }

  /** The same, and says afterwards what could not be cleared away. */
  async withWatchedBench<T>(frame: Frame, work: (bench: Workbench) => Promise<T>): Promise<T> {
    let warnings: readonly string[] = [];
    try {
      return await this.withBench((bench) => (({ warnings } = bench), work(bench)));
    } finally {
      for (const message of warnings) this.say('warning', frame, message);
    }
  }

  say(kind: 'print' | 'warning' | 'note', frame: Frame, message: string): void {
    this.purpose.emit({ kind, object: frame.object.name, message });
  }

  /** The first handler that takes the error, with the frame to run it in. If none does, the error goes on. */
  catching<T>(error: unknown, catches: readonly Catch<T>[], frame: Frame): { handler: T; frame: Frame } {
    const failure = failureOf(error);
    const taker = catches.find(({ errors }) => failure?.isCaughtBy(errors));
    if (!failure || !taker) throw error;
    // A function may catch an error for every row of a table.
    if (frame.object.kind !== 'function')
      this.purpose.emit(failureEvent('caught', failure, frame.object.name, this.launch.project));
    const place = failure.place ? placeText(this.launch.project.positionOf(failure.place)) : null;
    return { handler: taker.handler, frame: frame.with({ caught: { failure, place, time: new Date() } }) };
  }

  /** Lets other branches go on, and stops if the run is cancelled. */
  async pause(milliseconds = 0): Promise<void> {
    const { signal } = this.launch;
    await nextTurn();
    for (let left = milliseconds; left > 0 && !signal?.aborted; left -= LONGEST_TIMER) {
      await sleep(Math.min(left, LONGEST_TIMER), undefined, { signal }).catch(() => undefined);
    }
    stopIfCancelled(this.launch);
  }
}

/** `objectName` stands in where the failure has no place. */
export function failureEvent(
  kind: 'error' | 'caught',
  { failureClass, message, place }: Failure,
  objectName: string,
  project: Project,
): Happening {
  const object = (place && project.sources.index.byFile.get(place.file))?.name ?? objectName;
  return { kind, object, class: failureClass, message, position: place && project.positionOf(place) };
}
