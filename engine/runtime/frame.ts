import { Failure } from '../algebra/failure';
import type { RunnableKind } from '../algebra/program';
import type { Value } from '../algebra/scalar';
import type { RunFact } from '../functions/run';
import type { Environment } from '../project/environment';
import type { ObjectFile } from '../project/object-files';
import { nameKey } from '../syntax/names';

/** The variables of one running job, workflow or dataflow, and what else its expressions can ask about the run. */
export class Frame {
  readonly depth: number;
  private readonly values = new Map<string, Value | undefined>();
  private now = new Date();

  /** The `caller` of a workflow or dataflow that is run by itself holds the globals of a job that does not run. */
  constructor(
    readonly object: { readonly kind: RunnableKind; readonly name: string },
    readonly environment: Environment,
    /** The job whose globals it sees. */
    readonly job: ObjectFile | undefined,
    private readonly caller?: Frame,
  ) {
    this.depth = (caller?.depth ?? 0) + 1;
  }

  /** A variable without a value is an error to read. */
  declare(name: string, value: Value | undefined): void {
    this.values.set(nameKey(name), value);
  }

  assign(name: string, value: Value): void {
    this.holderOf(name).declare(name, value);
  }

  /** The clock stands still between two calls. */
  tick(): void {
    this.now = new Date();
  }

  valueOf(name: string): Value {
    if (!name.startsWith('$')) return this.fact(name as RunFact);
    const isSubstitution = name.startsWith('$$');
    const value = isSubstitution
      ? this.environment.substitutions.get(nameKey(name))
      : this.holderOf(name).values.get(nameKey(name));
    if (value !== undefined) return value;
    const advice = `--set ${name.replace(/^\$+/, '')}=…${isSubstitution ? ', or choose a --config that sets it' : ''}`;
    throw new Failure('execution', `${name} has no value. Give it with ${advice}.`);
  }

  /** For a path, which a NULL would silently make another. */
  requiredValueOf(name: string): string {
    const value = this.valueOf(name);
    if (value === null) throw new Failure('execution', `${name} is NULL, but a path needs it.`);
    return value;
  }

  private holderOf(name: string): Frame {
    return this.values.has(nameKey(name)) ? this : (this.nearest('job') ?? this);
  }

  private nearest(...kinds: RunnableKind[]): Frame | undefined {
    return kinds.includes(this.object.kind) ? this : this.caller?.nearest(...kinds);
  }

  private fact(name: RunFact): Value {
    const local = new Date(this.now.getTime() - this.now.getTimezoneOffset() * 60_000);
    const text = (moment: Date): string =>
      moment
        .toISOString()
        .replace('T', ' ')
        .replace(/\.000Z$|0*Z$/, '');
    switch (name) {
      case 'job_name':
        return (this.nearest('job') ?? this).object.name;
      case 'workflow_name':
        return (this.nearest('workflow', 'job') ?? this).object.name;
      case 'dataflow_name':
        return this.object.kind === 'dataflow' ? this.object.name : null;
      case 'current_system_configuration':
        return this.environment.configuration ?? null;
      case 'sysdate':
        return text(local);
      case 'systime':
        return text(local).slice('2000-01-01 '.length);
      case 'sysutcdate':
        return text(this.now);
    }
  }
}
