import type { Path } from '../../designer/rewrite/paths';
import { ignoreReports } from '../../syntax/diagnostics';
import { linkParts } from '../../syntax/links';
import { nameKey } from '../../syntax/names';
import type { Schema } from '../../syntax/schema';
import { parseYaml } from '../../syntax/yaml';
import { isBlank } from '../../syntax/yaml-tree';
import { senseOf, senseText, type Sense } from './sense';
import type { Alteration } from './types';

const JOB_LISTS = ['steps', 'parallel', 'then', 'else', 'do', 'try', 'finally'];

/** How two texts of one file differ in what they say. */
export function alterationsOf(earlier: string, later: string, schema: Schema<unknown>): Alteration[] {
  const [before, after] = [earlier, later].map((text) =>
    senseOf(parseYaml(text.replace(/^\uFEFF/, ''), ignoreReports).root, schema),
  );
  const comparison = new Comparison(renamedSteps(before?.entries?.get('steps'), after?.entries?.get('steps')));
  comparison.compare(before, after, []);
  return comparison.found;
}

/** By the earlier name in lower case. Such a step says the same as before, but for the names of the steps that it reads. */
function renamedSteps(before: Sense | undefined, after: Sense | undefined): Map<string, string> {
  const only = (own: Sense | undefined, other: Sense | undefined): [string, Sense][] =>
    [...(own?.entries ?? [])].filter(([name]) => !other?.entries?.has(name));
  const unlinked = (sense: Sense): string =>
    sense.isLink
      ? ''
      : sense.entries
        ? JSON.stringify([...sense.entries].map(([name, each]) => [name, unlinked(each)]).sort())
        : (sense.items?.map(unlinked).join() ?? sense.key);
  const [added, renamed] = [
    new Map(only(after, before).map(([name, step]) => [unlinked(step), name])),
    new Map<string, string>(),
  ];
  for (const [name, step] of only(before, after)) {
    const found = added.get(unlinked(step));
    if (found !== undefined) renamed.set(name, found);
    added.delete(unlinked(step));
  }
  return renamed;
}

class Comparison {
  readonly found: Alteration[] = [];

  constructor(private readonly renamed: ReadonlyMap<string, string>) {}

  compare(before: Sense | undefined, after: Sense | undefined, path: Path): void {
    if (before?.key === after?.key || this.isSameLink(before, after)) return;
    // A key without a value has no entries and no items.
    const isEmpty = (sense: Sense | undefined): boolean => sense !== undefined && isBlank(sense.node);
    if ((before?.entries && isEmpty(after)) ?? (after?.entries && isEmpty(before)))
      return this.entries(before, after, path);
    const isWhole = whatAt(path, before ?? after) === 'step' || whatAt(path, before ?? after) === 'column';
    // The first mapping of a step is a mapping that is added, and no `select`.
    if ((before?.entries ?? after?.entries) && (before ?? after)?.isOrdered && !(before && after) && !isWhole)
      return this.entries(before, after, path);
    if (before?.entries && after?.entries) return this.entries(before, after, path);
    if (
      before?.items &&
      after?.items &&
      [...before.items, ...after.items].some(({ entries, isLink }) => entries ?? isLink)
    )
      return this.items(before.items, after.items, path);
    this.note(!before ? 'added' : !after ? 'removed' : 'changed', path, before, after);
  }

  private entries(before: Sense | undefined, after: Sense | undefined, path: Path): void {
    const areSteps = path.length === 1 && path[0] === 'steps';
    const earlier = new Map(
      [...(before?.entries ?? [])].map(([key, each]) => [(areSteps && this.renamed.get(key)) || key, each]),
    );
    const later = after?.entries ?? new Map<string, Sense & { name: string }>();
    for (const [key, own] of later) {
      const other = earlier.get(key);
      if (other && (after?.isSpelt ? other.name !== own.name : nameKey(other.name) !== key))
        this.found.push({
          change: 'renamed',
          what: whatAt([...path, own.name], undefined),
          path: [...path, own.name],
          name: nameOf([...path, own.name]),
          before: other.name,
          after: own.name,
        });
      this.compare(other, own, [...path, own.name]);
    }
    for (const [key, own] of earlier) if (!later.has(key)) this.compare(own, undefined, [...path, own.name]);
    const order = (own: typeof later, other: typeof later): string =>
      [...own].flatMap(([key, { name }]) => (other.has(key) ? name : [])).join(', ');
    if (after?.isOrdered && nameKey(order(earlier, later)) !== nameKey(order(later, earlier)))
      this.found.push({
        change: 'reordered',
        what: 'setting',
        path,
        name: nameOf(path),
        before: order(earlier, later),
        after: order(later, earlier),
      });
  }

  /** Items that are equal are the same. Of the others, those that start with the same key are paired in their order. */
  private items(before: readonly Sense[], after: readonly Sense[], path: Path): void {
    const free = new Map(before.map((item, at) => [at, item]));
    const take = (isSame: (other: Sense) => boolean): number | undefined => {
      const [at] = [...free].find(([, other]) => isSame(other)) ?? [];
      return free.delete(at ?? -1) ? at : undefined;
    };
    const head = ({ entries }: Sense): string | undefined => [...(entries?.keys() ?? [])][0];
    const equals = after.map((item) => take((other) => other.key === item.key || this.isSameLink(other, item)));
    const partners = after.map((item, at) => equals[at] ?? take((other) => head(other) === head(item)));
    for (const [at, item] of after.entries()) this.compare(before[partners[at] ?? -1], item, [...path, at]);
    for (const [at, item] of free) this.compare(item, undefined, [...path, at]);
    const kept = partners.filter((at) => at !== undefined);
    if (kept.some((at, place) => at < (kept[place - 1] ?? 0)))
      this.found.push({
        change: 'reordered',
        what: 'setting',
        path,
        name: nameOf(path),
        after: kept.map((at) => at + 1).join(', '),
      });
  }

  private isSameLink(before: Sense | undefined, after: Sense | undefined): boolean {
    if (!before?.isLink || !after) return false;
    const { step, output } = linkParts(nameKey(senseText(before)));
    return [this.renamed.get(step), output ?? []].flat().join('.') === nameKey(senseText(after));
  }

  private note(change: Alteration['change'], path: Path, before: Sense | undefined, after: Sense | undefined): void {
    const what = whatAt(path, after ?? before);
    this.found.push({
      change,
      what,
      path,
      name: nameOf(path),
      before: before && senseText(before),
      after: after && senseText(after),
    });
  }
}

function whatAt(path: Path, sense: Sense | undefined): Alteration['what'] {
  const [parent, own] = path.slice(-2);
  if (path.length === 0) return 'object';
  if (sense?.isLink) return 'link';
  if (typeof own === 'number' ? JOB_LISTS.includes(String(parent)) : path.length === 2 && parent === 'steps')
    return 'step';
  return parent === 'select' || parent === 'add' ? 'mapping' : parent === 'columns' ? 'column' : 'setting';
}

function nameOf(path: Path): string {
  const isSilent = (key: string | number, at: number): boolean =>
    typeof path[at + 1] === 'string' &&
    (at === 0 ? key === 'steps' || key === 'columns' : at === 2 && (key === 'select' || key === 'add'));
  return path.flatMap((key, at) => (isSilent(key, at) ? [] : typeof key === 'number' ? key + 1 : key)).join('.');
}
