import { Failure } from '../../algebra/failure';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { withoutMain } from '../../project/tables';
import { nameKey, namesOf, nearest, suggestion } from '../../syntax/names';
import { Graph } from './graph';
import { traced } from './hops';
import { ROWS, spotKey, spotText } from './spots';
import { termNamesOf } from './terms';
import type { Lineage, Spot, TargetMapping } from './types';

export interface LineageRequest {
  /** `DS.table.column`, `Dataflow.Step.column` or `file.column`. Without the column, it is all of them. */
  readonly name: string;
  readonly isImpact?: boolean;
  /** Whether a lineage also has what decides the rows. An impact always does. */
  readonly withConditions?: boolean;
}

export function dataflowsOf({ sources }: Project): ObjectFile[] {
  return sources.all('runnable').filter(({ kind }) => kind === 'dataflow');
}

export function graphOf(project: Project): Graph {
  return new Graph(dataflowsOf(project).flatMap((dataflow) => traced(project, dataflow)?.hops ?? []));
}

export function lineageOf(project: Project, { name, isImpact = false, withConditions }: LineageRequest): Lineage {
  const graph = graphOf(project);
  const skipped = namesOf(dataflowsOf(project).filter((dataflow) => !traced(project, dataflow)));
  const start = spotsNamed(name, graph, project);
  const rows = withConditions && !isImpact ? start.slice(0, 1).map((spot) => ({ ...spot, column: ROWS })) : [];
  const hops = graph.follow([...start, ...rows], isImpact);
  const terms = termNamesOf(project.sources, [...start, ...hops.flatMap(({ from, to }) => [from, to])]);
  return { start, isImpact, skipped, hops, terms };
}

function spotsNamed(name: string, { hops }: Graph, { sources }: Project): Spot[] {
  const declared = sources.all('table').flatMap((object) =>
    (sources.definition('table', object).value?.columns ?? []).map((column): Spot => ({
      kind: 'table',
      holder: withoutMain(object.name),
      column: column.name,
    })),
  );
  const all = [
    ...declared,
    ...hops.flatMap(({ from, to }) => (from && from.kind !== 'link' ? [from, to] : [to])),
  ].filter(({ column }) => column !== ROWS);
  const wanted = [name, withoutMain(name)].map(nameKey);
  const columns = all.filter((spot) => wanted.includes(nameKey(spotText(spot))));
  const found = columns.length > 0 ? columns : all.filter(({ holder }) => wanted.includes(nameKey(holder)));
  if (found.length > 0) return [...new Map(found.map((spot) => [spotKey(spot), spot])).values()];
  const [holder, column] = [name.replace(/\.[^.]*$/, ''), name.replace(/.*\./, '')];
  const beside = all.filter((spot) => nameKey(spot.holder) === nameKey(holder)).map((spot) => spot.column);
  if (beside.length > 0)
    throw new Failure('execution', `${holder} has no column '${column}'.${suggestion(column, beside)}`);
  const near = nearest(holder, new Set(all.map((spot) => spot.holder)));
  throw new Failure(
    'execution',
    `There is no table, file or step '${holder}'. ${near ? `Did you mean '${near}'?` : 'Write DATASTORE.TABLE.COLUMN.'}`,
  );
}

/** Each column of each of its targets, followed back to its own sources. */
export function mappingsOf(project: Project, dataflow: ObjectFile): TargetMapping[] {
  const graph = new Graph(traced(project, dataflow)?.hops ?? []);
  return graph.hops.flatMap(({ from, to: target, step }) => {
    if (!from || target.kind === 'link' || target.column === ROWS) return [];
    const way = graph.follow([from], false, ({ kind }) => kind === 'link');
    const sources = way.flatMap((hop) =>
      hop.from && hop.from.kind !== 'link' && hop.from.column !== ROWS ? [hop.from] : [],
    );
    const rules = way.toReversed().flatMap(({ step: own, stepType, to, from: earlier, expression }) => {
      const isCopy =
        earlier &&
        [earlier.column, spotText(earlier).replace(/^[^.]*\./, '')].some(
          (each) => nameKey(each) === nameKey(expression || to.column),
        );
      if (isCopy && nameKey(earlier.column) === nameKey(to.column)) return [];
      return [`${own}: ${to.column} ${expression ? `= ${expression}` : `by ${stepType}`}`];
    });
    return [
      {
        dataflow: dataflow.name,
        step,
        target,
        sources: [...new Map(sources.map((spot) => [spotKey(spot), spot])).values()],
        rules: [...new Set(rules)],
      },
    ];
  });
}
