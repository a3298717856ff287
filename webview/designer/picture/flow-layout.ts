import ELK, { type ElkNode } from 'elkjs/lib/elk.bundled.js';
import type { FlowDiagram, FlowNode } from '../../../engine/designer/diagram';
import { PORT_ROW, STEP, type Box, type Picture, type Port, type Wire } from './picture';

/** The room before a step, where the labels of the links that enter it stand. */
const LABEL_ROOM = 96;

const OPTIONS = {
  'elk.algorithm': 'layered',
  'elk.direction': 'RIGHT',
  'elk.padding': '[top=0,left=0,bottom=0,right=0]',
  'elk.spacing.nodeNode': '32',
  'elk.spacing.componentComponent': '32',
  'elk.layered.spacing.nodeNodeBetweenLayers': '16',
  'elk.layered.spacing.edgeNodeBetweenLayers': '14',
  // Parts that are not linked stand under each other, and a small edit moves little.
  'elk.separateConnectedComponents': 'false',
  'elk.layered.considerModelOrder.strategy': 'NODES_AND_EDGES',
  'elk.layered.nodePlacement.bk.fixedAlignment': 'LEFTDOWN',
  'elk.layered.thoroughness': '3',
};

const elk = new ELK();
let latest: { readonly graph: string; readonly laidOut: Promise<ElkNode> } | undefined;

/** Lays the steps out from left to right. That is done again only if the shape of the flow has changed. */
export async function layOutFlow({ nodes, links }: Pick<FlowDiagram, 'nodes' | 'links'>): Promise<Picture> {
  const readBy = new Map(links.map(({ id, output }) => [id, output.link]));
  const shapes = nodes.map((node) => ({
    node,
    ...portsOf(node, readBy),
    room: node.inputs.length > 0 ? LABEL_ROOM : 0,
  }));
  const portIds = new Map(
    shapes.flatMap(({ ports }, at) => ports.map(({ id }, own) => [id, `p${at}_${own}`] as const)),
  );
  const graph: ElkNode = {
    id: 'flow',
    layoutOptions: OPTIONS,
    children: shapes.map(({ ports, height, room }, at) => ({
      id: `n${at}`,
      width: room + STEP.width,
      height,
      layoutOptions: { 'elk.portConstraints': 'FIXED_POS' },
      ports: ports.map(({ id, side, y }) => ({
        id: portIds.get(id) ?? '',
        x: side === 'in' ? 0 : room + STEP.width,
        y,
        layoutOptions: { 'elk.port.side': side === 'in' ? 'WEST' : 'EAST' },
      })),
    })),
    edges: links.map(({ id, output }, at) => ({
      id: `e${at}`,
      sources: [portIds.get(output.id) ?? ''],
      targets: [portIds.get(id) ?? ''],
    })),
  };
  const described = JSON.stringify(graph);
  if (latest?.graph !== described) latest = { graph: described, laidOut: elk.layout(graph) };
  const { children = [], edges = [], width = 0, height = 0 } = await latest.laidOut;

  const boxes = shapes.map(({ room, ...shape }, at): Box => {
    const { x = 0, y = 0 } = children[at] ?? {};
    return { ...shape, x: x + room, y, width: STEP.width };
  });
  const wires = links.flatMap((link, at): Wire[] =>
    (edges[at]?.sections ?? []).map(({ startPoint, bendPoints = [], endPoint: { x, y } }) => ({
      link,
      points: [startPoint, ...bendPoints, { x: x + LABEL_ROOM, y }],
      middle: { x: x + LABEL_ROOM / 2 - 10, y },
      hasArrow: true,
    })),
  );
  return { boxes, wires, marks: [], width, height };
}

/** The plain input and the main output are beside the name. Each other has a row under it. */
function portsOf({ inputs, outputs }: FlowNode, readBy: ReadonlyMap<string, string>): Pick<Box, 'ports' | 'height'> {
  let rows = 0;
  const nextRow = (): number => STEP.height + PORT_ROW * (rows++ + 0.5) - 4;
  const isAlone = inputs.filter(({ role }) => role === '').length === 1;
  const ports = [
    ...inputs.map(({ id, role, isOpen }): Port => {
      const label = role === '' && isAlone ? undefined : role || (readBy.get(id) ?? 'input');
      return { id, side: 'in', isOpen, label, y: label === undefined ? STEP.height / 2 : nextRow() };
    }),
    ...outputs.map(({ id, name: label }): Port => ({
      id,
      side: 'out',
      label,
      y: label === undefined ? STEP.height / 2 : nextRow(),
    })),
  ];
  return { ports, height: STEP.height + rows * PORT_ROW };
}
