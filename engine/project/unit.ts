import type { Variable } from '../algebra/scalar';
import { UNKNOWN, VARCHAR } from '../algebra/types';
import { offers, uses, type Entity, type Observer } from '../expressions/notes';
import type { CountedLink, Scope } from '../expressions/scope';
import { reportInto, type Diagnostic, type Report } from '../syntax/diagnostics';
import { findNamed, namesOf, nearest, sameName, suggestion } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import { callers, hasUnknownCalls, jobsRunning } from './call-graph';
import { objectEntity, substitutionsOf, substitutionValues, variablesOf } from './entities';
import { sameJson } from './memo';
import { nounOf, PROJECT_FILE, type Namespace, type ObjectFile } from './object-files';
import { objectsFor } from './objects';
import type { Sources } from './sources';
import type { Tapper } from './taps';

export type Typed = Pick<Variable, 'name' | 'type'>;

/** The compilation of one file: it looks names up in the project, and collects the problems and what was used. */
export class Unit {
  readonly diagnostics: Diagnostic[] = [];
  readonly report: Report;
  /** The files of the objects that it names. */
  readonly uses = new Set<string>();
  readonly usedGlobals = new Set<string>();
  /** The links whose numbers of rows it asks for. */
  readonly countedLinks: CountedLink[] = [];
  private readonly watchers: Set<string>[] = [];

  /** `job` gives globals their types. */
  constructor(
    readonly sources: Sources,
    readonly object: ObjectFile,
    readonly job: ObjectFile | undefined,
    readonly observe?: Observer,
    readonly tapper?: Tapper,
  ) {
    this.report = reportInto(this.diagnostics, object.file);
  }

  use(file: string): void {
    for (const files of [this.uses, ...this.watchers]) files.add(file);
  }

  /** Does the work, and also gives the files that it used. */
  watching<T>(work: () => T): { result: T; files: string[] } {
    const files = new Set<string>();
    this.watchers.push(files);
    const result = work();
    this.watchers.pop();
    return { result, files: [...files] };
  }

  find(namespace: Namespace, reference: Located<string>): ObjectFile | undefined {
    const found = this.require(namespace, reference);
    this.observe?.(offers(reference.span, () => this.sources.all(namespace).map(objectEntity)));
    this.observe?.(
      found ? uses(objectEntity(found), reference.span) : { kind: 'misses', name: reference, of: namespace },
    );
    return found;
  }

  /** The same for a name that the observer is not to hear of. */
  require(namespace: Namespace, { value: name, span }: Located<string>): ObjectFile | undefined {
    const found = this.sources.find(namespace, name);
    if (found) this.use(found.file);
    else {
      const kind = namespace === 'runnable' ? 'dataflow' : namespace;
      const advice = suggestion(name, namesOf(this.sources.all(namespace))) || ` Add the file ${name}.${kind}.yaml.`;
      this.report('unknown-object', span, `There is no ${nounOf(namespace)} '${name}'.${advice}`);
    }
    return found;
  }

  /** A scope that sees these variables, then the globals, and the substitution parameters. */
  scope(own: readonly Typed[]): Scope {
    const variable = (name: string, span: Span): Variable | undefined => {
      const found = name.startsWith('$$')
        ? this.substitution(name, span)
        : (findNamed(own, name) ?? this.global(name, span, own));
      if (this.observe)
        for (const entity of visible()) if (sameName(entity.name, name)) this.observe(uses(entity, span));
      return found && { kind: 'variable', name: found.name, type: found.type };
    };
    let entities: Entity[] | undefined;
    const visible = (): Entity[] => (entities ??= this.variableEntities(own));
    return { report: this.report, variable, variables: visible, objects: objectsFor(this), observe: this.observe };
  }

  /** A global is there once for each job that declares it. */
  private variableEntities(own: readonly Typed[]): Entity[] {
    const { sources, object } = this;
    const locals = variablesOf(sources, object).filter(({ name }) => findNamed(own, name));
    const jobs =
      object.kind === 'datastore'
        ? sources.all('runnable').filter(({ kind }) => kind === 'job')
        : jobsRunning(sources, object);
    const globals = jobs.flatMap((job) => variablesOf(sources, job)).filter(({ name }) => !findNamed(locals, name));
    return [...locals, ...globals, ...substitutionsOf(sources)];
  }

  private substitution(name: string, span: Span): Typed | undefined {
    const names = substitutionNames(this.sources);
    const found = names && findNamed(names, name);
    if (found) return { name: found.name, type: VARCHAR };
    if (names) {
      const advice = suggestion(name, namesOf(names)) || ` Add it under 'parameters' in ${PROJECT_FILE}.`;
      this.report('unknown-variable', span, `There is no substitution parameter ${name}.${advice}`);
    }
    return undefined;
  }

  private global(name: string, span: Span, own: readonly Typed[]): Typed | undefined {
    const { sources, object } = this;
    if (object.kind === 'rule') {
      const advice =
        suggestion(name, namesOf(own)) || ' A rule sees only its own parameters, and its bindings only $$ parameters.';
      return void this.report('unknown-variable', span, `${name} is not declared.${advice}`);
    }
    const jobs = jobsRunning(sources, object);
    const globals = this.job ? (globalsOf(sources, this.job) ?? []) : [];
    const lacking = jobs.filter((job) => !findNamed(globalsOf(sources, job) ?? [], name));
    const found = findNamed(globals, name);
    if (found && lacking.length === 0) {
      this.usedGlobals.add(found.name);
      return found;
    }
    if (object.kind !== 'job' && jobs.length === 0 && hasUnknownCalls(sources)) {
      // The job that would declare it may be one that cannot be read just now. Its own problem says enough.
      for (const each of callers(sources)) if (!sources.declarations(each)) this.uses.add(each.file);
      return { name, type: UNKNOWN };
    }
    const near = nearest(name, namesOf([...own, ...globals]));
    const key = object.kind === 'dataflow' || object.kind === 'container' ? 'parameters' : 'variables';
    const asGlobal =
      object.kind === 'job' || object.kind === 'vault'
        ? ''
        : `, or as a variable of ${lacking.length > 0 ? namesOf(lacking).join(' and ') : 'a job that runs this'}`;
    const advice =
      near !== undefined && lacking.length === jobs.length
        ? `Did you mean ${near}?`
        : `Declare it under '${key}'${asGlobal}.`;
    this.report('unknown-variable', span, `${name} is not declared. ${advice}`);
    return undefined;
  }
}

/** Their names and types only, so that other edits of a job leave its dataflows alone. */
export function globalsOf(sources: Sources, job: ObjectFile): Typed[] | undefined {
  const compute = (): Typed[] | undefined =>
    sources.declarations(job)?.variables.map(({ name, value }) => ({ name, type: value.type }));
  return sources.memo.get('globals', job.file, compute, sameJson);
}

function substitutionNames(sources: Sources): { name: string }[] | undefined {
  const compute = (): { name: string }[] | undefined =>
    sources.settings.value && substitutionValues(sources).map(({ name }) => ({ name }));
  return sources.memo.get('substitutions', '', compute, sameJson);
}
