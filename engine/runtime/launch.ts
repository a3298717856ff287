import { Failure } from '../algebra/failure';
import type { Runnable, VariableDeclaration } from '../algebra/program';
import { converted, literal, type Value } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import type { EngineOptions } from '../connectors/duckdb/engine';
import { substitutionValues } from '../project/entities';
import { environmentOf, type Environment } from '../project/environment';
import type { ObjectFile } from '../project/object-files';
import type { Project } from '../project/project';
import { nameKey, namesOf, sameName, suggestion } from '../syntax/names';
import type { Activity } from '../workspace/run-events';
import type { Evaluator } from './evaluator';
import { Frame, type Circumstances } from './frame';
import type { Progress } from './jobs/progress';
import type { Session } from './session';
import { withStandIns, type StandIns } from './stand-ins';
import type { Watcher } from './watcher';

/** What a run, a preview or a query is started with. */
export interface Launch extends EngineOptions {
  readonly project: Project;
  readonly folder: string;
  readonly configuration?: string;
  /** Texts for variables, parameters and substitution parameters, whose `$` or `$$` may be left out. */
  readonly set?: readonly (readonly [name: string, text: string])[];
  /** Whether to go on from the latest run, if that did not succeed. */
  readonly recover?: boolean;
  /** How many rows of each link to log. */
  readonly traceRows?: number;
  /** False where servers are only to be read from and loaded. */
  readonly pushdown?: boolean;
  /** Whether to count the links inside what is pushed to a server too. */
  readonly countLinks?: boolean;
  readonly secrets?: readonly (readonly [name: string, value: string])[];
  /** Does the run's work with a debugger looking on. */
  readonly watch?: (session: Session, work: (watcher: Watcher) => Promise<void>) => Promise<void>;
  /** Set for a test. */
  readonly standIns?: StandIns;
  /** The name of the job's schedule that has started it. */
  readonly schedule?: string;
  /** For the log: what makes this run differ from a plain one. */
  readonly cautions?: readonly string[];
  readonly onActivity?: (activity: Activity) => void;
}

export function runnableOf(project: Project, object: ObjectFile, job: ObjectFile | undefined): Runnable {
  const { runnable } = project.compile(object, job);
  if (!runnable) throw new Failure('execution', `${object.file} has errors. Run \`rowline validate\` to see them.`);
  return runnable;
}

export interface Settings {
  readonly environment: Environment;
  /** By the variable's name in lower case, with its `$`. */
  readonly texts: ReadonlyMap<string, string>;
}

/** Sorts what was set into substitution parameters and these variables. */
export function settingsOf(
  { project, configuration, set = [], secrets, standIns }: Launch,
  variables: readonly string[],
): Settings {
  const environment = environmentOf(project.sources, configuration);
  const substitutions = new Map(environment.substitutions);
  const texts = new Map<string, string>();
  const known = [
    ...new Map([...variables, ...environment.substitutionNames].map((name) => [nameKey(name), name])).values(),
  ];
  const bare = (name: string): string => name.replace(/^\$+/, '');
  for (const [name, text] of set) {
    const [meant, other] = known.filter((each) => sameName(name.startsWith('$') ? each : bare(each), name));
    if (!meant)
      throw new Failure(
        'execution',
        `There is no variable or parameter '${name}' to set.${suggestion(bare(name), known.map(bare))}`,
      );
    if (other) throw new Failure('execution', `'${name}' could be ${meant} or ${other}. Write it with its $ or $$.`);
    (meant.startsWith('$$') ? substitutions : texts).set(nameKey(meant), text);
  }
  const own = { ...environment, substitutions, secrets: new Map(secrets) };
  return { environment: standIns ? withStandIns(own, standIns) : own, texts };
}

/** Of all that is set: the substitution parameters, and the variables of these objects and their jobs. */
export function settingsKnownTo(
  { project, set = [] }: Pick<Launch, 'project' | 'set'>,
  ...objects: ObjectFile[]
): NonNullable<Launch['set']> {
  const owners = objects.flatMap((object) => [object, project.jobOf(object) ?? object]);
  const declared = owners.map((each) => project.sources.declarations(each));
  const variables = declared.flatMap((each) => [...(each?.parameters ?? []), ...(each?.variables ?? [])]);
  const names = namesOf([...variables, ...substitutionValues(project.sources)]);
  return set.filter(([given]) =>
    names.some((name) => sameName(given.startsWith('$') ? name : name.replace(/^\$+/, ''), given)),
  );
}

/** For work on several objects at once. It refuses a setting that none of them has a use for. */
export function sharedFrame(launch: Launch, objects: readonly ObjectFile[]): Frame {
  const { project } = launch;
  const owners = objects.flatMap((object) => [object, project.jobOf(object) ?? object]);
  const variables = owners.flatMap((each) => project.compile(each).runnable?.variables ?? []);
  return Frame.root('', settingsOf(launch, namesOf(variables)).environment, undefined);
}

/** Gives each variable its first value: the one that was given, else its default, else NULL. A parameter gets no NULL. */
export async function declareVariables(
  variables: readonly VariableDeclaration[],
  given: ReadonlyMap<string, Value>,
  frame: Frame,
  evaluator: Evaluator,
): Promise<void> {
  for (const { name, initial, direction, site } of variables) {
    const value = given.get(nameKey(name));
    if (value === undefined && initial) frame.declare(name, await evaluator.evaluate(initial, frame, site));
    else frame.declare(name, direction === 'in' || direction === 'inout' ? value : (value ?? null));
  }
}

export const RESTORED = 'The recovered value of';

/** The values for these variables that texts from outside stand for. `origin` says where they are from. */
export async function typedValues(
  { variables }: Runnable,
  texts: ReadonlyMap<string, Value>,
  origin: string,
  frame: Frame,
  evaluator: Evaluator,
): Promise<Map<string, Value>> {
  const values = new Map<string, Value>();
  for (const { name, type, site } of variables) {
    const text = texts.get(nameKey(name));
    if (text !== undefined)
      values.set(
        nameKey(name),
        await evaluator.evaluate(converted(literal(text, VARCHAR), type), frame, {
          ...site,
          label: `${origin} ${name}`,
        }),
      );
  }
  return values;
}

/** The object that a user starts, with the job that lends it globals if it is none itself. */
export class Launched {
  readonly runnable: Runnable;
  readonly settings: Settings;
  private readonly job: ObjectFile | undefined;
  private readonly globals: Runnable | undefined;
  private readonly usedGlobals: ReadonlySet<string>;

  constructor(launch: Launch, object: ObjectFile) {
    const { project } = launch;
    this.job = project.jobOf(object);
    this.runnable = runnableOf(project, object, undefined);
    this.globals = this.job && this.job !== object ? runnableOf(project, this.job, undefined) : undefined;
    this.usedGlobals = project.compile(object).unit.usedGlobals;
    this.settings = settingsOf(launch, namesOf([...this.runnable.variables, ...(this.globals?.variables ?? [])]));
  }

  /** Variables get back the values that they had in the `earlier` run. */
  async frame(evaluator: Evaluator, circumstances: Circumstances = {}, earlier?: Progress): Promise<Frame> {
    const { runnable, globals, job, settings } = this;
    const declare = async (owner: Runnable, frame: Frame, id: string): Promise<Frame> => {
      const set = await typedValues(owner, settings.texts, 'The text set for', frame, evaluator);
      const restored = await typedValues(owner, earlier?.valuesOf(id) ?? new Map(), RESTORED, frame, evaluator);
      await declareVariables(owner.variables, new Map([...set, ...restored]), frame, evaluator);
      return frame;
    };
    const lender = Frame.root(runnable.name, settings.environment, job, circumstances, 'globals');
    if (globals) await declare(globals, lender, 'globals');
    return declare(runnable, lender.enter(runnable, job, ''), '');
  }

  /** A job's scripts would have set these globals, and their NULL may quietly filter out every row. */
  warnings(frame: Frame): string[] {
    const unset = [...this.usedGlobals].filter((name) => frame.valueOf(name) === null);
    return unset.map(
      (name) => `The global ${name} is NULL, because its job is not running. Give it with --set ${name.slice(1)}=….`,
    );
  }
}
