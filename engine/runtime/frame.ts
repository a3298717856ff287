import { hostname } from 'node:os';
import { ERROR_NUMBERS, Failure, type ErrorClass } from '../algebra/failure';
import type { RunnableKind } from '../algebra/program';
import type { Value } from '../algebra/scalar';
import type { Format } from '../algebra/storage';
import type { Database } from '../connectors/database';
import type { Workbench } from '../connectors/duckdb/workbench';
import type { RunFact } from '../functions/run';
import type { Environment } from '../project/environment';
import type { ObjectFile } from '../project/object-files';
import type { TextPart } from '../syntax/ast';
import { nameKey } from '../syntax/names';
import { filledSettings } from './datastores';
import { noteValue, withoutSecretValues } from './reports/secrets';
import type { Watcher } from './watcher';

/** The variables of one running object. */
export interface Variables {
  /** Its name in the recovery journal. Left out where its values are not kept. */
  readonly id?: string;
  /** By name in lower case. One without a value is an error to read. */
  readonly values: Map<string, Value | undefined>;
}

export interface Caught {
  readonly failure: Failure;
  readonly place: Value;
  readonly time: Date;
}

/** What differs from step to step of one object, and passes on to what the step runs. */
export interface Circumstances {
  readonly run?: number;
  /** The error that a `catch` is handling. */
  readonly caught?: Caught;
  /** Keeps databases open between the calls of one script or dataflow. */
  readonly bench?: Workbench;
  readonly onAssign?: (holder: Variables, name: string, value: Value) => void;
  readonly watcher?: Watcher;
  /** Set for an expression that is typed into the debugger, and so must change nothing. */
  readonly isInspecting?: boolean;
  readonly exchange?: Exchange;
}

/** One request to a service, and where its reply goes. */
export interface Exchange {
  /** A query for its rows, and their number. */
  readonly request: { readonly query: string; readonly rows: number };
  readonly replyFormat: Format;
  reply(text: string): void;
}

interface Owner {
  readonly object: { readonly kind: RunnableKind | 'function'; readonly name: string };
  readonly environment: Environment;
  /** The job whose globals it sees. */
  readonly job: ObjectFile | undefined;
  /** For an object that is run by itself, this holds the globals of a job that does not run. */
  readonly caller?: Frame;
  readonly variables: Variables;
}

/** What the expressions of a running job, workflow, dataflow or function can see. */
export class Frame {
  readonly depth: number;
  private now: Date;

  private constructor(
    private readonly owner: Owner,
    readonly circumstances: Circumstances,
    now: Date,
  ) {
    this.depth = (owner.caller?.depth ?? 0) + 1;
    this.now = now;
  }

  static root(
    name: string,
    environment: Environment,
    job: ObjectFile | undefined,
    circumstances: Circumstances = {},
    id?: string,
  ): Frame {
    return new Frame(
      { object: { kind: 'job', name }, environment, job, variables: { id, values: new Map() } },
      circumstances,
      new Date(),
    );
  }

  get object(): Owner['object'] {
    return this.owner.object;
  }

  get environment(): Environment {
    return this.owner.environment;
  }

  get job(): ObjectFile | undefined {
    return this.owner.job;
  }

  /** Whether a dataflow is running, here or in what called this. */
  get isInDataflow(): boolean {
    return this.nearest('dataflow') !== undefined;
  }

  /** Whether its object is running further up too. */
  get isRecursive(): boolean {
    let above = this.owner.caller;
    while (above && above.object !== this.object) above = above.owner.caller;
    return above !== undefined;
  }

  /** The frame of an object that this one runs or calls. A function sees its caller's clock. */
  enter(object: Owner['object'], job: ObjectFile | undefined, id?: string): Frame {
    const owner = { object, environment: this.environment, job, caller: this, variables: { id, values: new Map() } };
    return new Frame(owner, this.circumstances, object.kind === 'function' ? this.now : new Date());
  }

  /** The same variables in other circumstances. */
  with(circumstances: Circumstances): Frame {
    return new Frame(this.owner, { ...this.circumstances, ...circumstances }, this.now);
  }

  /** A frame that starts with the same values, and can declare more for itself. */
  copy(): Frame {
    return new Frame(
      { ...this.owner, variables: { values: new Map(this.owner.variables.values) } },
      this.circumstances,
      this.now,
    );
  }

  declare(name: string, value: Value | undefined): void {
    this.owner.variables.values.set(nameKey(name), value);
    if (value !== undefined) this.circumstances.onAssign?.(this.owner.variables, nameKey(name), value);
  }

  assign(name: string, value: Value): void {
    const holder = this.holderOf(name);
    holder.values.set(nameKey(name), value);
    this.circumstances.onAssign?.(holder, nameKey(name), value);
  }

  /** The clock stands still between two calls, and throughout a dataflow. */
  tick(): void {
    if (!this.isInDataflow) this.now = new Date();
  }

  valueOf(name: string): Value {
    if (!name.startsWith('$')) return this.fact(name as RunFact);
    const isSubstitution = name.startsWith('$$');
    const value = (isSubstitution ? this.environment.substitutions : this.holderOf(name).values).get(nameKey(name));
    noteValue(this.environment, name, value ?? null);
    if (value !== undefined) return value;
    const advice = `--set ${name.replace(/^\$+/, '')}=…${isSubstitution ? ', or choose a --config that sets it' : ''}`;
    throw new Failure('execution', `${name} has no value. Give it with ${advice}.`);
  }

  /** A path or a host, which a NULL would silently make another. */
  fill(parts: readonly TextPart[]): string {
    const valueOf = (name: string): string => {
      const value = this.valueOf(name);
      if (value === null) throw new Failure('execution', `${name} is NULL, but a path needs it.`);
      return value;
    };
    return parts.map((part) => (typeof part === 'string' ? part : valueOf(part.name))).join('');
  }

  database(name: string, bench: Workbench): Database {
    return bench.database(filledSettings(this.environment.datastore(name), this, bench.projectFolder));
  }

  private holderOf(name: string): Variables {
    return (this.owner.variables.values.has(nameKey(name)) ? this : (this.nearest('job') ?? this)).owner.variables;
  }

  private nearest(...kinds: Owner['object']['kind'][]): Frame | undefined {
    return kinds.includes(this.object.kind) ? this : this.owner.caller?.nearest(...kinds);
  }

  private fact(name: RunFact): Value {
    const [{ run, caught }, { now }] = [this.circumstances, this.environment];
    switch (name) {
      case 'job_name':
        return (this.nearest('job') ?? this).object.name;
      case 'workflow_name':
        return (this.nearest('workflow', 'job') ?? this).object.name;
      case 'dataflow_name':
        return this.nearest('dataflow')?.object.name ?? null;
      case 'current_system_configuration':
        return this.environment.configuration ?? null;
      case 'job_run_id':
        return run === undefined ? null : String(run);
      case 'host_name':
        return hostname();
      case 'sysdate':
        return now ?? localText(this.now);
      case 'systime':
        return (now ?? localText(this.now)).slice('2000-01-01 '.length);
      case 'sysutcdate':
        return now ?? utcText(this.now);
      case 'error_message':
        return caught
          ? withoutSecretValues(
              caught.failure[caught.failure.failureClass === 'raised' ? 'reason' : 'message'],
              this.environment,
            )
          : null;
      case 'error_number':
        return caught ? String(ERROR_NUMBERS[caught.failure.failureClass as ErrorClass]) : null;
      case 'error_context':
        return caught?.place ?? null;
      case 'error_timestamp':
        return caught ? (now ?? localText(caught.time)) : null;
    }
  }
}

function utcText(moment: Date): string {
  return moment
    .toISOString()
    .replace('T', ' ')
    .replace(/\.000Z$|0*Z$/, '');
}

function localText(moment: Date): string {
  return utcText(new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000));
}
