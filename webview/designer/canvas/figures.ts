import type { DiagramNode, FlowLink, JobNode } from '../../../engine/designer/diagram';
import type { StepState } from '../../../engine/workspace/run-events';
import type { RunOverlay } from '../../messages';
import { counted } from '../../shared/widgets';
import { isSameName, nodeAtOffset, type Desk } from '../desk';

export function countOf(link: string, run: RunOverlay | null): RunOverlay['links'][number] | undefined {
  return run?.links.find((each) => isSameName(each.link, link));
}

/** Its rows once a run has counted them, and until then its columns. */
export function labelOf({ output }: FlowLink, run: RunOverlay | null): string {
  const rows = countOf(output.link, run)?.rows;
  if (rows !== undefined) return rows < 1_000_000 ? counted(rows, 'row') : rows.toLocaleString('en');
  return output.width === undefined ? '?' : counted(output.width, 'column');
}

/** The steps of a dataflow run as one statement, so they share its state. If one fails, the others are undone. */
export function stateOf(node: DiagramNode, { run, diagram }: Desk): StepState | 'undone' | undefined {
  if (!run || run.isStale) return undefined;
  if (diagram.kind === 'job') return run.steps[(node as JobNode).address];
  if (run.stoppedAt) return undefined;
  if (run.state !== 'failed') return run.state;
  const offset = run.error?.offset;
  return offset !== undefined && nodeAtOffset(diagram, offset)?.id === node.id ? 'failed' : 'undone';
}

/** A stop that no line shows: at a target, within a container, or at an output that nothing reads. */
export function isStoppedIn({ name }: DiagramNode, { run, diagram }: Desk): boolean {
  const at = run?.stoppedAt;
  const isDrawn = diagram.kind === 'flow' && diagram.links.some(({ output }) => isSameName(output.link, at));
  return at !== undefined && !isDrawn && isSameName(at.replace(/[./].*/s, ''), name);
}

/** The id of the link or the node that shows where the run has stopped. */
export function stoppedPlace(desk: Desk): string | undefined {
  const { run, diagram } = desk;
  if (diagram.kind !== 'flow') return undefined;
  const link = diagram.links.find(({ output }) => isSameName(output.link, run?.stoppedAt));
  return (link ?? diagram.nodes.find((node) => isStoppedIn(node, desk)))?.id;
}

export function litColumns({ output, path }: FlowLink, { lit }: Desk): readonly string[] | undefined {
  const step = (link: string): string => link.replace(/\..*/, '');
  const own = lit?.stretches.filter(
    ({ link, reader }) => reader === path[1] && isSameName(step(link), step(output.link)),
  );
  return (own?.find(({ link }) => isSameName(link, output.link)) ?? own?.find(({ link }) => !link.includes('.')))
    ?.columns;
}

/** A column that crosses no link leaves the diagram as it is. */
export function hasPath({ lit }: Desk): boolean {
  return lit !== undefined && lit.stretches.length > 0;
}

export function isLit({ name }: DiagramNode, { lit }: Desk): boolean {
  const links = lit ? [lit.link, ...lit.stretches.flatMap(({ link, reader }) => [link, reader])] : [];
  return links.some((link) => isSameName(link.replace(/\..*/, ''), name));
}
