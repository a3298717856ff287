import { text } from '../algebra/build';
import { storedColumnsOf, type Load } from '../algebra/dataflow';
import { Failure } from '../algebra/failure';
import type { Runnable } from '../algebra/program';
import { kept, project, type Relation, type Site } from '../algebra/relation';
import { columnValue } from '../algebra/scalar';
import { bindCondition } from '../expressions/bind';
import { Computation } from '../idioms/computation';
import { streamOf, type Stream } from '../idioms/stream';
import type { Result, Step } from '../steps/step';
import { namesLink, qualifierOf } from '../syntax/links';
import type { Place } from '../syntax/place';
import { bindDataflow } from './compile';
import type { ObjectFile } from './object-files';
import type { Sources } from './sources';
import { bindTypedIn, type Setting } from './typed-in';
import { Unit } from './unit';

/** A link whose rows can be watched. Its relation is a node of its own, through which all its readers read. */
export interface Tap extends Setting {
  readonly name: string;
  readonly rows: Stream;
  /** At its step's name. */
  readonly site: Site;
  /** Where its step's text ends. */
  readonly end: number;
  /** Where the user names the output. */
  readonly label?: Place;
  readonly readers: Place[];
  readonly load?: Load;
  readonly filter?: string;
}

/** Conditions by `Step.output`, before which a dataflow's name may stand. */
export type Filters = Readonly<Record<string, string>>;

export interface Tapped {
  readonly runnable: Runnable & { readonly kind: 'dataflow' };
  readonly taps: readonly Tap[];
}

/** Compiles a dataflow to the same rows as ever, but for its filters. */
export function tap(
  sources: Sources,
  dataflow: ObjectFile,
  job: ObjectFile | undefined,
  filters: Filters = {},
): Tapped {
  const tapper = new Tapper(dataflow.name, filters);
  const runnable = dataflow.kind === 'dataflow' && bindDataflow(new Unit(sources, dataflow, job, undefined, tapper));
  if (!runnable) throw new Failure('execution', `${dataflow.file} is no dataflow, or has errors.`);
  return { runnable, taps: [...tapper.taps.values()] };
}

/** What an expression sees on these rows of the link. */
export function onRows({ name, unit, scope }: Pick<Tap, 'name' | 'unit' | 'scope'>, rows: Stream): Setting {
  const input = { ...rows, name: qualifierOf(name.slice(name.lastIndexOf('/') + 1)) };
  return { unit, scope: { ...scope, inputs: [input], rows } };
}

export class Tapper {
  readonly taps = new Map<Relation, Tap>();

  constructor(
    private readonly dataflow: string,
    private readonly filters: Filters,
  ) {}

  /** The step's result with a tap on each output, or on what it loads. */
  around(result: Result, step: Step, unit: Unit): Result {
    const { output, named, load } = result;
    const own = { unit, scope: step.scope, site: step.site, end: step.node.span.end };
    const through = <S extends Stream>(rows: S, name: string, more: Pick<Tap, 'label' | 'load'> = {}): S =>
      this.through(rows, { ...own, ...more, name });
    return {
      ...result,
      output: output && through(output, step.link),
      named: named?.map((each) => {
        const label = each.place?.file === step.site.file ? each.place : undefined;
        return { ...each, stream: through(each.stream, `${step.link}.${each.name}`, { label }) };
      }),
      load: load && { ...load, rows: through(loaded(load), step.link, { load }).relation },
    };
  }

  /** A container's input is a few nodes away from the link that feeds it. */
  read({ relation }: Stream, place: Place): void {
    let node: Relation | undefined = relation;
    while (node && !this.taps.has(node)) node = node.inputs[0];
    if (node) this.taps.get(node)?.readers.push(place);
  }

  private through<S extends Stream>(given: S, link: Omit<Tap, 'rows' | 'readers'>): S {
    const { name, site } = link;
    const conditions = Object.entries(this.filters).flatMap(([key, condition]) =>
      namesLink(key, this.dataflow, name) ? [condition] : [],
    );
    const computation = new Computation(given.relation, site);
    for (const condition of conditions) {
      const at = { ...site, label: `The filter on ${name}` };
      try {
        computation.keep(
          bindTypedIn(condition, onRows(link, given), bindCondition),
          at,
          () => `The filter \`${condition}\``,
        );
      } catch (error) {
        throw error instanceof Failure ? error.at(at) : error;
      }
    }
    const rows = { ...given, relation: project(computation.rows, given.relation.columns.map(kept), site) };
    this.taps.set(rows.relation, { ...link, rows, readers: [], filter: conditions.join(' and ') || undefined });
    return rows;
  }
}

function loaded(load: Load): Stream {
  const changes = load.kind === 'table' ? load.changes : undefined;
  const rows = streamOf(load.rows, load.kind === 'table' ? storedColumnsOf(load) : undefined);
  return changes
    ? { ...rows, operation: columnValue(changes.operation), operations: changes.operations }
    : { ...rows, operation: text('insert'), operations: ['insert'] };
}
