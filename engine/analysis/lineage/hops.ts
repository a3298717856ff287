import type { Column } from '../../algebra/column';
import type { Relation } from '../../algebra/relation';
import { nodesOf } from '../../algebra/traversal';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import type { Sources } from '../../project/sources';
import { tableFilesOf, withoutMain } from '../../project/tables';
import { tap, type Tap } from '../../project/taps';
import { isError } from '../../syntax/diagnostics';
import { linkParts } from '../../syntax/links';
import { nameKey, sameName } from '../../syntax/names';
import { encloses, type Position, type Span } from '../../syntax/place';
import { entriesIn, itemsIn, textOfKey, valueOfKey, type YamlEntry, type YamlNode } from '../../syntax/yaml-tree';
import { distinct, Origins } from './origins';
import { holderOf, ROWS, spotKey } from './spots';
import type { Hop, Spot } from './types';

/** A link with the step that makes it, which may be in a container. */
export interface TracedLink {
  readonly rows: Spot;
  /** In lower case. Empty for a step's only output. */
  readonly output: string;
  readonly file: string;
  readonly node: YamlNode;
  readonly types: ReadonlyMap<string, Column['type']>;
}

export interface TracedFlow {
  readonly hops: readonly Hop[];
  readonly links: readonly TracedLink[];
}

/** Undefined for a dataflow with errors. */
export function traced(project: Project, dataflow: ObjectFile): TracedFlow | undefined {
  const { sources } = project;
  return sources.memo.get('lineage', dataflow.file, () => {
    if (project.diagnostics(project.filesUsedBy([dataflow.file])).some(isError)) return undefined;
    const { taps } = tap(sources, dataflow, project.jobOf(dataflow));
    const origins = new Origins(dataflow.name, taps, sources);
    const steps = taps.map((each) => new StepHops(each, dataflow.name, origins, project));
    return { hops: steps.flatMap((each) => each.hops()), links: steps.map(({ link }) => link) };
  });
}

class StepHops {
  private readonly node: YamlNode;
  private readonly entries: ReadonlyMap<number, YamlEntry>;
  private readonly position: Position;

  constructor(
    private readonly tap: Tap,
    private readonly dataflow: string,
    private readonly origins: Origins,
    private readonly project: Project,
  ) {
    const { unit, site } = tap;
    this.node = project.sources.steps(unit.object).find(({ span }) => span.start === site.span.start)
      ?.value as YamlNode;
    this.entries = new Map(allEntries(this.node).map((entry) => [entry.key.span.start, entry]));
    this.position = project.positionOf(site);
  }

  get link(): TracedLink {
    const { tap: own, node } = this;
    const types = new Map(own.rows.columns.map(({ name, type }) => [name, type]));
    const { output = '' } = linkParts(nameKey(own.name.slice(own.name.lastIndexOf('/') + 1)));
    return { rows: this.origins.spotOf(own, ROWS), output, file: own.site.file, node, types };
  }

  hops(): Hop[] {
    const { tap: own, origins } = this;
    const names = [...own.rows.columns.map(({ name }) => name), ROWS];
    const deciders = origins.ofRows(own);
    const on = textOfKey(this.node, 'reference') && textOfKey(this.node, 'on');
    const values = own.rows.columns.flatMap((column) => {
      const written = this.expressionOf(column);
      const expression = written && on ? `${written} on ${this.written(on.span)}` : written;
      // What a lookup finds depends on what it looks for.
      const isLookedUp = (written && on) || /\blookup\w*\s*\(/i.test(written);
      const keys = isLookedUp ? deciders.flatMap(({ spot, node }) => (node?.kind === 'join' ? spot : [])) : [];
      const found = distinct([...origins.ofColumn(own, column, written !== ''), ...keys]);
      return (found.length > 0 ? found : [undefined]).map((from) => this.hop(from, column.name, expression));
    });
    const rows = deciders.map(
      ({ spot, node }) => [spotKey(spot), this.hop(spot, ROWS, this.conditionAt(node))] as const,
    );
    const target = own.load && holderOf(own.load, this.project.sources);
    const keys = own.load?.kind === 'table' ? own.load.table.keys : [];
    const loads = (target ? [target] : []).flatMap((holder) => {
      const into = (column: string, from: string, expression: string): Hop => ({
        ...this.hop(origins.spotOf(own, from), column, expression),
        to: { ...holder, column },
      });
      const keyed = names.filter((name) => keys.some((key) => sameName(key, name)));
      return [...names.map((name) => into(name, name, '')), ...keyed.map((name) => into(ROWS, name, 'its key'))];
    });
    return [...values, ...new Map(rows).values(), ...this.namedInSql(), ...loads];
  }

  private hop(from: Spot | undefined, column: string, expression: string): Hop {
    const { tap: own, dataflow, position } = this;
    const stepType = nameKey(textOfKey(this.node, 'type')?.value ?? '');
    return {
      from,
      to: this.origins.spotOf(own, column),
      dataflow,
      step: own.site.step ?? own.name,
      stepType,
      expression,
      position,
    };
  }

  private expressionOf({ name, origin }: Column): string {
    const substitutes = entriesIn(valueOfKey(this.node, 'rules')).flatMap(({ value }) =>
      entriesIn(valueOfKey(value, 'substitute')),
    );
    const entry =
      (this.tap.name.endsWith('.pass') ? substitutes.find(({ key }) => sameName(key.value, name)) : undefined) ??
      (origin.file === this.tap.site.file && !textOfKey(this.node, 'sql')
        ? this.entries.get(origin.span.start)
        : undefined);
    return entry ? this.written(entry.value.span) : '';
  }

  private conditionAt(node: Relation | undefined): string {
    const isOwn = node?.site.file === this.tap.site.file && encloses(this.node.span, node.site.span);
    return isOwn ? this.written(node.site.span) : '';
  }

  private written(span: Span): string {
    const text = [...this.entries.values()].find(
      ({ value }) => value.kind === 'text' && value.span.start === span.start,
    )?.value;
    const whole =
      text?.kind === 'text' ? text.value : this.project.sources.text(this.tap.site.file).slice(span.start, span.end);
    return whole.trim().replace(/\s*\n\s*/g, ' ');
  }

  /** A user's SQL is not parsed. Its tables and their columns are told by their names. */
  private namedInSql(): Hop[] {
    const sql = textOfKey(this.node, 'sql')?.value;
    const scan = sql === undefined ? undefined : nodesOf([this.tap.rows.relation]).find((node) => node.kind === 'sql');
    if (!scan || sql === undefined) return [];
    const words = new Set(nameKey(sql).match(/[\p{L}\p{N}_]+|\*/gu));
    const named = columnsNamed(words, scan.datastore, this.project.sources);
    const outputs = scan.columns.map(({ name }) => name);
    // One without a namesake may be computed from each of them.
    const computed = outputs.filter((name) => !named.some(({ column }) => sameName(name, column)));
    return named.flatMap((from) => {
      const same = outputs.find((name) => sameName(name, from.column)) ?? ROWS;
      return [same, ...(from.column === ROWS ? [] : computed)].map((column) =>
        this.hop(from, column, 'named in its SQL'),
      );
    });
  }
}

function columnsNamed(words: ReadonlySet<string>, datastore: string, sources: Sources): Spot[] {
  const named = tableFilesOf(datastore, sources).filter(({ name }) => words.has(nameKey(name.replace(/.*\./, ''))));
  return named.flatMap((object) => {
    const columns =
      sources
        .definition('table', object)
        .value?.columns.filter(({ name }) => words.has(nameKey(name)) || words.has('*')) ?? [];
    return [...columns.map(({ name }) => name), ROWS].map((column): Spot => ({
      kind: 'table',
      holder: withoutMain(object.name),
      column,
    }));
  });
}

function allEntries(node: YamlNode): YamlEntry[] {
  if (node.kind === 'map') return node.entries.flatMap((entry) => [entry, ...allEntries(entry.value)]);
  return node.kind === 'list' ? itemsIn(node).flatMap(allEntries) : [];
}
