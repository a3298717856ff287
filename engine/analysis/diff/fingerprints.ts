import { typeName } from '../../algebra/types';
import { jobsRunning } from '../../project/call-graph';
import { READERS } from '../../project/definitions';
import { flowKeys } from '../../project/definitions/runnables';
import { substitutionValues } from '../../project/entities';
import { meaningOfFiles } from '../../project/meaning';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { nameKey, namesOf, sameName } from '../../syntax/names';
import { entriesIn, textOfKey, valueOfKey } from '../../syntax/yaml-tree';
import { traced, type TracedLink } from '../lineage/hops';
import { holderKey, ROWS, spotKey } from '../lineage/spots';
import type { Hop, Spot } from '../lineage/types';
import { codeKey, senseOf, type Sense } from './sense';

const { shape } = flowKeys.steps.schema;
const STEP = shape.kind === 'map' ? shape.of : undefined;
/** These steps do more to a column than its hops say, even where it keeps its name. */
const OPAQUE = ['source', 'container', 'target'];

/** Gives equal numbers to equal texts, so that a fingerprint stays short however much goes into it. */
export type Numbering = (text: string) => number;

/** For each column that the dataflow loads: a number for all that it does to fill it. Steps' names do not count. */
export function fingerprintsOf(project: Project, dataflow: ObjectFile, numberOf: Numbering): [Spot, number][] {
  const { hops = [], links = [] } = traced(project, dataflow) ?? {};
  const into = new Map<string, Hop[]>();
  for (const hop of hops) if (!into.get(spotKey(hop.to))?.push(hop)) into.set(spotKey(hop.to), [hop]);
  const steps = new Map(links.map((link) => [holderKey(link.rows), new StepSense(link, dataflow, project)]));
  const known = new Map<string, number>();
  const fingerprint = (spot: Spot): number => {
    const [key, step] = [spotKey(spot), steps.get(holderKey(spot))];
    if (!step) return numberOf(key);
    const own = known.has(key) ? [] : (into.get(key) ?? []);
    const inputs = own.map(({ from }) => (from ? fingerprint(from) : 0));
    const said = known.has(key) ? '' : step.about(spot.column, own);
    if (!known.has(key))
      known.set(key, said === '' && inputs.length === 1 ? (inputs[0] as number) : numberOf(`${said} ${inputs.join()}`));
    return known.get(key) as number;
  };
  const jobs = namesOf(jobsRunning(project.sources, dataflow)).map(nameKey).sort().join();
  return hops.flatMap(({ from, to }): [Spot, number][] => {
    if (!from || to.kind === 'link') return [];
    const columns = [...(steps.get(holderKey(from))?.link.types.keys() ?? [])];
    const place = to.kind === 'file' ? `${columns.indexOf(to.column)} ${to.column}` : '';
    return [[to, numberOf(`${fingerprint(from)} ${to.column === ROWS ? jobs : place}`)]];
  });
}

/** What it says but for the steps that it reads. */
function unlinked({ isLink, isOrdered, entries, items, key }: Sense, except: readonly string[] = []): string {
  if (isLink) return '';
  if (!entries) return items?.map((each) => unlinked(each)).join() ?? key;
  const said = [...entries].flatMap(([name, each]) =>
    except.includes(name) || each.isLink ? [] : `${name}:(${unlinked(each)})`,
  );
  return (isOrdered ? said : said.sort()).join();
}

class StepSense {
  private readonly settings: string;
  private readonly format?: Sense;

  constructor(
    readonly link: TracedLink,
    private readonly dataflow: ObjectFile,
    private readonly project: Project,
  ) {
    const format = project.sources.find('format', this.written('format', 'message'));
    this.format = format && this.senseOfObject(format);
    const { entries } = this.format ?? {};
    // There each column's place depends on all before it. A `header` that is said is not the default one.
    const isByPlace = entries?.has('header') === true || /fixed|cobol|idoc/.test(entries?.get('type')?.key ?? '');
    const type = nameKey(this.written('type'));
    this.settings = [
      type === 'query' ? '' : type,
      link.output,
      this.withNamed(unlinked(senseOf(link.node, STEP), ['type', 'select', 'add'])),
      this.borrowed('rules', 'rule'),
      this.borrowed('fields', 'cleansing'),
      this.format && unlinked(this.format, isByPlace ? [] : ['columns']),
    ]
      .join(' ')
      .trim();
  }

  /** Empty where the step only passes the column on. */
  about(column: string, [hop, other]: readonly Hop[]): string {
    const { stepType = '', expression = '', from } = hop ?? {};
    if (column === ROWS) return this.settings + this.storage();
    const isCopy = from && !other && sameName(from.column, expression || column);
    const type = this.link.types.get(column);
    if (isCopy && !OPAQUE.includes(stepType)) return '';
    const declared = this.format?.entries?.get('columns')?.entries?.get(nameKey(column))?.key;
    return [
      this.withNamed(codeKey(expression)),
      type && typeName(type),
      declared,
      stepType !== 'query' && this.settings,
    ].join(' ');
  }

  /** What the files say that the entries under this key name. Where a rule is scored makes no difference to a load. */
  private borrowed(under: string, kind: 'rule' | 'cleansing'): string {
    const names = entriesIn(valueOfKey(this.link.node, under)).flatMap(
      ({ value }) => textOfKey(value, kind)?.value ?? [],
    );
    const objects = names.flatMap((name) => this.project.sources.find(kind, name) ?? []);
    const meaningOf = (object: ObjectFile): string =>
      kind === 'rule'
        ? this.withNamed(unlinked(this.senseOfObject(object), ['bindings', 'dimension']))
        : JSON.stringify(this.project.sources.definition(kind, object).value);
    return objects.map(meaningOf).join();
  }

  /** The keys of its table, and the settings of its datastore. */
  private storage(): string {
    const { sources } = this.project;
    const name = this.written('table', 'datastore');
    const [table, datastore] = [sources.find('table', name), sources.find('datastore', name.replace(/\..*/, ''))];
    const keys = table && sources.definition('table', table).value?.keys;
    return nameKey(keys?.join() ?? '') + (datastore ? this.senseOfObject(datastore).key : '');
  }

  private written(...keys: string[]): string {
    return keys.map((key) => textOfKey(this.link.node, key)?.value).find(Boolean) ?? '';
  }

  private senseOfObject({ kind, file }: ObjectFile): Sense {
    const { sources } = this.project;
    return sources.memo.get('sense', file, () => senseOf(sources.tree(file).root, READERS[kind].schema));
  }

  /** With the functions that it calls, and the values that its variables have by default. */
  private withNamed(code: string): string {
    const { project, dataflow } = this;
    const { sources } = project;
    const meanings = [...new Set(code.match(/\$*[\p{L}_][\p{L}\p{N}_]*/gu))].flatMap((name) => {
      if (name.startsWith('$$'))
        return substitutionValues(sources).flatMap((each) => (sameName(each.name, name) ? each.value : []));
      const called = sources.find('function', name);
      if (!name.startsWith('$')) return called ? meaningOfFiles([called.file], project) : [];
      return [dataflow, project.jobOf(dataflow) ?? []].flat().flatMap((owner) => {
        const { entries } = this.senseOfObject(owner);
        return (entries?.get('parameters') ?? entries?.get('variables'))?.entries?.get(nameKey(name))?.key ?? [];
      });
    });
    return [code, ...meanings].join(' ');
  }
}
