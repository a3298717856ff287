import type { Diagram, DiagramNode, FlowNode, JobNode } from '../../engine/designer/diagram';
import type { Slot } from '../../engine/designer/gestures/gesture';
import { client, isModel, nodesOf, type Desk } from './desk';
import type { MenuItem } from './menu';

/** Where something new goes while this is selected. */
export function slotAfter(diagram: Diagram, [id, other]: readonly string[]): Slot | undefined {
  if (other !== undefined) return undefined;
  const node = nodesOf(diagram).find((each) => each.id === id);
  if (diagram.kind !== 'flow') return node && { kind: 'after', step: node.path };
  const link = diagram.links.find((each) => each.id === id);
  const [output] = (node as FlowNode | undefined)?.outputs ?? [];
  return link ? { kind: 'on', input: link.path } : output && { kind: 'reading', link: output.link };
}

export function drillIn({ act }: Desk, { opens, name, head }: DiagramNode): Promise<boolean> {
  return act(() => (opens ? client.drillIn(opens, name) : client.reveal(head, true)));
}

/** A target's are the rows that it is given. */
export function viewRows({ act }: Desk, node: FlowNode, isBeside = false): Promise<boolean> {
  return act(() => client.viewData({ link: node.outputs[0]?.link ?? node.name }, isBeside));
}

/** What can be done with these nodes and links. The menu lists them, and their keys work without it. */
export function commandsFor(desk: Desk, selection = desk.selection): MenuItem[] {
  const { diagram, version, act, perform } = desk;
  const nodes = nodesOf(diagram).filter(({ id }) => selection.includes(id));
  const links = diagram.kind === 'flow' ? diagram.links.filter(({ id }) => selection.includes(id)) : [];
  const [node, link] = nodes.length + links.length === 1 ? [nodes[0], links[0]] : [];
  const step = diagram.kind === 'flow' ? (node as FlowNode | undefined) : undefined;
  const [steps, slot] = [nodes.map(({ path }) => path), slotAfter(diagram, selection)];
  const remove = (): Promise<boolean> => {
    desk.select([]);
    return perform({ kind: 'delete', steps, links: links.map(({ path }) => path) });
  };
  const copy = (): Promise<boolean> => act(() => client.copy(steps));
  const view = (isBeside: boolean) => (): unknown =>
    step ? viewRows(desk, step, isBeside) : link && act(() => client.viewData({ link: link.output.link }, isBeside));
  const hasRows = isModel(diagram) ? undefined : (link ?? (step?.path[0] === 'steps' ? step : undefined));
  const { stored } = step ?? {};
  // Steps that are pasted beside their originals keep the links that they have.
  const pasteAt = slot?.kind === 'reading' ? null : (slot ?? null);
  const viewing = [
    hasRows && { label: 'View Data', icon: 'table', key: 'V', run: view(false) },
    hasRows && { label: 'View Data Beside', icon: 'split-horizontal', key: 'Shift+V', run: view(true) },
    stored && { label: 'View Stored Rows', icon: 'database', run: () => act(() => client.viewData(stored, true)) },
    ...debugCommands(desk, diagram.kind === 'job' ? node : hasRows, link !== undefined),
    node?.opens && { label: 'Open', icon: 'arrow-right', key: 'Enter', run: () => drillIn(desk, node) },
    node && { label: 'Show in Text', icon: 'go-to-file', key: 'T', run: () => client.reveal(node.head, true) },
  ];
  const editing = [
    { label: link ? 'Insert a Step' : 'Add a Step', icon: 'add', key: 'A', run: () => desk.offer(slot) },
    step && { label: 'Rename', icon: 'edit', key: 'F2', run: () => desk.setRenaming(step.id) },
    ...(node && diagram.kind === 'job' ? movesOf(desk, node) : []),
    steps.length > 0 && { label: 'Cut', icon: 'blank', key: 'Ctrl+X', run: async () => (await copy()) && remove() },
    steps.length > 0 && { label: 'Copy', icon: 'copy', key: 'Ctrl+C', run: copy },
    { label: 'Paste', icon: 'clippy', key: 'Ctrl+V', run: () => act(() => client.paste(pasteAt, version)) },
    steps.length + links.length > 0 && { label: 'Delete', icon: 'trash', key: 'Delete', run: remove },
  ];
  return [...viewing, ...(isModel(diagram) ? [] : editing)].filter((item) => typeof item === 'object');
}

function debugCommands(
  { act, marks }: Desk,
  subject: { readonly id: string } | undefined,
  isLink: boolean,
): MenuItem[] {
  if (!subject) return [];
  const { id } = subject;
  const toggle = marks.breakpoints[id] ? 'Remove Breakpoint' : 'Add Breakpoint';
  const filter = {
    label: 'Filter When Debugging…',
    icon: 'filter',
    key: 'F',
    run: () => act(() => client.editFilter(id)),
  };
  return [
    { label: toggle, icon: 'debug-breakpoint', key: 'F9', run: () => act(() => client.toggleBreakpoint(id)) },
    {
      label: 'Stop on a Condition…',
      icon: 'debug-breakpoint-conditional',
      run: () => act(() => client.editCondition(id)),
    },
    ...(isLink ? [filter] : []),
  ];
}

function movesOf({ diagram, perform }: Desk, { path }: DiagramNode): MenuItem[] {
  const lanes = [
    ...(diagram.kind === 'job' ? [diagram.lane] : []),
    ...nodesOf(diagram).flatMap((each) => (each as JobNode).lanes),
  ];
  // Parallel branches have no order.
  const lane = lanes.find((each) => each.key !== 'parallel' && each.steps.some((step) => step.path === path));
  return (
    [
      ['Move Earlier', 'Left', 'before', -1],
      ['Move Later', 'Right', 'after', 1],
    ] as const
  ).flatMap(([label, side, kind, by]) => {
    const neighbour = lane?.steps[Number(path.at(-1)) + by];
    const run = (): unknown => neighbour && perform({ kind: 'move', step: path, to: { kind, step: neighbour.path } });
    return neighbour ? [{ label, icon: `arrow-${side.toLowerCase()}`, key: `Alt+Arrow${side}`, run }] : [];
  });
}
