import type * as vscode from 'vscode';
import type { Diagram } from '../../engine/designer/diagram';
import { sameName } from '../../engine/syntax/names';
import type { RunOverlay } from '../../webview/messages';
import { fileIn, rangeOf } from '../files';
import { isEdited, stampsOf } from '../stamps';
import type { Studio } from './designer';
import { outerLink, prefixOf, type Crumb } from './trail';

/** What a diagram shows of its object's latest run. A container has one only within the first of its `holders`. */
export async function overlayOf(
  { services: { projects, server }, runs, debugging }: Studio,
  document: vscode.TextDocument,
  diagram: Diagram,
  holders: readonly Crumb[],
): Promise<RunOverlay | null> {
  const project = await projects.holding(document.uri);
  const outer = diagram.of === 'container' ? holders[0] : { name: diagram.name, uri: document.uri };
  const found = project && outer && diagram.kind !== 'form' ? runs.of(project.folder, outer.name) : undefined;
  if (!project || !outer || !found) return null;
  const isStale = isEdited(await stampsOf(server, outer.uri), found.stamps);
  const inputs = (diagram.kind === 'flow' ? diagram.nodes : []).filter(({ path }) => path[0] === 'inputs');
  const feeding = await Promise.all(inputs.map(({ name }) => outerLink(server, holders, name)));

  const { run, isDiscarded, configuration, state, steps, error } = found;
  const stop = debugging.sessions.stops.find(
    ({ folder, dataflow }) => folder === project.folder && sameName(dataflow, outer.name),
  );
  const links = stop?.counts ?? found.links;
  const prefix = prefixOf(holders);
  const position = error?.position?.file === fileIn(project.folder, document.uri) ? error.position : undefined;
  return {
    run,
    isDiscarded,
    configuration,
    state,
    steps,
    isStale,
    stoppedAt:
      stop &&
      (stop.link.startsWith(prefix) ? stop.link.slice(prefix.length) : inputs[feeding.indexOf(stop.link)]?.name),
    links: [
      ...links.flatMap((each) =>
        each.link.startsWith(prefix) ? { ...each, link: each.link.slice(prefix.length) } : [],
      ),
      ...inputs.map(({ name }, at) => ({
        link: name,
        rows: links.find(({ link }) => sameName(link, feeding[at] ?? ''))?.rows,
      })),
    ],
    error: error && { message: error.message, offset: position && document.offsetAt(rangeOf(position).start) },
  };
}
