import { Failure } from '../algebra/failure';
import type { Runnable } from '../algebra/program';
import { converted, literal, type Value } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import { Engine, type EngineOptions } from '../connectors/duckdb/engine';
import { environmentOf, type Environment } from '../project/environment';
import type { ObjectFile } from '../project/object-files';
import type { Project } from '../project/project';
import { nameKey, namesOf, sameName, suggestion } from '../syntax/names';
import { Evaluator, type Effects } from './evaluator';
import { Frame } from './frame';

/** What a run, a preview or a query is started with. */
export interface Launch extends EngineOptions {
  readonly project: Project;
  readonly folder: string;
  readonly configuration?: string;
  /** Texts for variables, parameters and substitution parameters, whose `$` or `$$` may be left out. */
  readonly set?: readonly (readonly [name: string, text: string])[];
}

export async function withEngine<T>(
  launch: Launch,
  effects: Effects,
  work: (engine: Engine, evaluator: Evaluator) => Promise<T>,
): Promise<T> {
  const engine = await Engine.start(launch);
  const connection = await engine.connect();
  try {
    return await work(engine, new Evaluator(connection, effects));
  } finally {
    connection.close();
    engine.close();
  }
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
export function settingsOf({ project, configuration, set = [] }: Launch, variables: readonly string[]): Settings {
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
  return { environment: { ...environment, substitutions }, texts };
}

/** Gives each variable its first value: the one that was given, else its default, else NULL. A parameter gets no NULL. */
export async function declareVariables(
  { variables }: Runnable,
  given: ReadonlyMap<string, Value>,
  frame: Frame,
  evaluator: Evaluator,
): Promise<void> {
  for (const { name, initial, isParameter, site } of variables) {
    const value = given.get(nameKey(name));
    frame.declare(
      name,
      value !== undefined
        ? value
        : initial
          ? await evaluator.evaluate(initial, frame, site)
          : isParameter
            ? undefined
            : null,
    );
  }
}

/** The object that a user starts, with the job that lends it globals if it is none itself. */
export class Entry {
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

  async frame(evaluator: Evaluator): Promise<Frame> {
    const { runnable, globals, job } = this;
    const { environment } = this.settings;
    const lender = new Frame({ kind: 'job', name: runnable.name }, environment, job);
    if (globals) await this.declare(globals, lender, evaluator);
    const frame = new Frame(runnable, environment, job, lender);
    await this.declare(runnable, frame, evaluator);
    return frame;
  }

  /** A job's scripts would have set these globals, and their NULL may quietly filter out every row. */
  warnings(frame: Frame): string[] {
    const unset = [...this.usedGlobals].filter((name) => frame.valueOf(name) === null);
    return unset.map(
      (name) => `The global ${name} is NULL, because its job is not running. Give it with --set ${name.slice(1)}=….`,
    );
  }

  private async declare(runnable: Runnable, frame: Frame, evaluator: Evaluator): Promise<void> {
    const given = new Map<string, Value>();
    for (const { name, type, site } of runnable.variables) {
      const text = this.settings.texts.get(nameKey(name));
      if (text !== undefined)
        given.set(
          nameKey(name),
          await evaluator.evaluate(converted(literal(text, VARCHAR), type), frame, {
            ...site,
            label: `The text set for ${name}`,
          }),
        );
    }
    await declareVariables(runnable, given, frame, evaluator);
  }
}
