import { Failure } from '../../engine/algebra/failure';
import type { Diagram, FlowNode } from '../../engine/designer/diagram';
import type { Drafts } from '../../engine/editor/drafts';
import { placeOffline } from '../../engine/planner/offline';
import { stepPlacesOf } from '../../engine/planner/step-places';
import { allSettingsOf } from '../../engine/project/definitions/datastore';
import { environmentOf } from '../../engine/project/environment';
import { isError } from '../../engine/syntax/diagnostics';
import { sameName } from '../../engine/syntax/names';

/** The diagram with what runs where under this configuration, if that can be told. */
export function withPlaces(
  diagram: Diagram,
  { project }: Drafts,
  file: string,
  configuration: string | undefined,
): Diagram {
  const { sources } = project;
  const object = sources.objectIn(file);
  const datastores = sources.all('datastore').flatMap((each) => sources.definition('datastore', each).value ?? []);
  if (
    diagram.kind !== 'flow' ||
    object?.kind !== 'dataflow' ||
    datastores.flatMap(allSettingsOf).every(({ type }) => type === 'duckdb')
  )
    return diagram;
  if (project.diagnostics(project.filesNeededBy(object)).some(isError)) return diagram;
  const { runnable } = project.compile(object);
  if (runnable?.kind !== 'dataflow') return diagram;
  try {
    const { needs, placement } = placeOffline(runnable.flow, environmentOf(sources, configuration));
    const places = stepPlacesOf(runnable.flow, needs, placement);
    const servers = [...new Set(places.flatMap(({ server }) => server ?? []))];
    const placed = (node: FlowNode): FlowNode => {
      const { server, reason } = places.find(({ step }) => sameName(step, node.name)) ?? {};
      return {
        ...node,
        server: server === undefined ? undefined : { name: server, shade: servers.indexOf(server) },
        staysBehind: reason,
      };
    };
    return { ...diagram, nodes: diagram.nodes.map(placed) };
  } catch (error) {
    if (error instanceof Failure) return diagram;
    throw error;
  }
}
