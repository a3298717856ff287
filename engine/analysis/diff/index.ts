import { READERS } from '../../project/definitions';
import { SETTINGS } from '../../project/definitions/settings';
import { namespaceOf, PROJECT_FILE, type ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { namesOf } from '../../syntax/names';
import { dataflowsOf, graphOf } from '../lineage';
import { traced } from '../lineage/hops';
import { spotKey, spotText } from '../lineage/spots';
import type { Spot } from '../lineage/types';
import { alterationsOf } from './alterations';
import { fingerprintsOf } from './fingerprints';
import type { Alteration, ProjectDiff } from './types';

/** An object that has only moved to another folder has not changed. */
export function diffOf(earlier: Project, later: Project): ProjectDiff {
  const twin = ({ kind, name }: ObjectFile, { sources }: Project): ObjectFile | undefined => {
    const found = sources.find(namespaceOf(kind), name);
    return found?.kind === kind ? found : undefined;
  };
  const whole = (change: Alteration['change']): Alteration[] => [{ change, what: 'object', path: [], name: '' }];
  const between = (before: string, after: string, schema: Parameters<typeof alterationsOf>[2]): Alteration[] => {
    const [a, b] = [earlier.sources.text(before), later.sources.text(after)];
    return a === b ? [] : alterationsOf(a, b, schema);
  };
  const objects = [
    { name: PROJECT_FILE, kind: 'project', alterations: between(PROJECT_FILE, PROJECT_FILE, SETTINGS) },
    ...[...later.sources.index.byFile.values()].map((object) => {
      const [{ name, kind, file }, before] = [object, twin(object, earlier)];
      return { name, kind, alterations: before ? between(before.file, file, READERS[kind].schema) : whole('added') };
    }),
    ...[...earlier.sources.index.byFile.values()].flatMap((object) =>
      twin(object, later) ? [] : [{ name: object.name, kind: object.kind, alterations: whole('removed') }],
    ),
  ].filter(({ alterations }) => alterations.length > 0);
  return { objects, ...(objects.length > 0 ? affectedBetween(earlier, later) : { affected: [], skipped: [] }) };
}

function affectedBetween(earlier: Project, later: Project): Omit<ProjectDiff, 'objects'> {
  const skipped = new Set(
    [earlier, later].flatMap((project) => namesOf(dataflowsOf(project).filter((each) => !traced(project, each)))),
  );
  const numbers = new Map<string, number>();
  const numberOf = (text: string): number => numbers.get(text) ?? numbers.set(text, numbers.size + 1).size;
  const loaded = new Map<string, { spot: Spot; prints: [number[], number[]] }>();
  for (const [side, project] of [earlier, later].entries())
    for (const dataflow of dataflowsOf(project).filter(({ name }) => !skipped.has(name)))
      for (const [spot, print] of fingerprintsOf(project, dataflow, numberOf)) {
        const entry = loaded.get(spotKey(spot)) ?? { spot, prints: [[], []] };
        entry.prints[side]?.push(print);
        loaded.set(spotKey(spot), { ...entry, spot });
      }
  const direct = [...loaded.values()]
    .filter(({ prints: [a, b] }) => a.sort().join() !== b.sort().join())
    .map(({ spot }) => spot);
  const reached = graphOf(later)
    .follow(direct, true)
    .flatMap(({ to }) => (to.kind === 'link' ? [] : [to]));
  const all = new Map(
    [reached, direct].flatMap((spots) =>
      spots.map((spot) => [spotKey(spot), { ...spot, isDirect: spots === direct }] as const),
    ),
  );
  return {
    skipped: [...skipped],
    affected: [...all.values()].sort((a, b) => spotText(a).localeCompare(spotText(b), 'en')),
  };
}
