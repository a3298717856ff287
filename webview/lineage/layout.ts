import ELK, { type ElkNode } from 'elkjs/lib/elk.bundled.js';
import type { Hop, Spot, TermNames } from '../../engine/analysis/lineage/types';
import type { Point } from '../designer/picture/picture';

export type Edge = Pick<Hop, 'from' | 'to' | 'expression'> & Partial<Pick<Hop, 'position' | 'stepType'>>;

export interface Row extends Spot {
  readonly expression: string;
  readonly position?: Hop['position'];
  readonly terms?: string;
  /** From the top of its box. */
  readonly y: number;
  readonly height: number;
}

export interface Holder extends Point {
  readonly name: string;
  readonly detail: string;
  readonly kind: Spot['kind'];
  readonly height: number;
  readonly rows: readonly Row[];
}

export interface Layout {
  readonly holders: readonly Holder[];
  readonly lines: readonly { readonly points: readonly Point[]; readonly isCondition: boolean }[];
  readonly width: number;
  readonly height: number;
}

export const [WIDTH, HEAD, LINE] = [230, 40, 19];
const OPTIONS = {
  'elk.algorithm': 'layered',
  'elk.direction': 'RIGHT',
  'elk.layered.spacing.nodeNodeBetweenLayers': '36',
  'elk.layered.thoroughness': '3',
  'elk.separateConnectedComponents': 'false',
};
const elk = new ELK();

export function keyOf({ holder, column }: Spot): string {
  return `${holder}.${column}`.toLowerCase();
}

/** Leaves out the steps that only pass a column on. */
export function shortened(edges: readonly Edge[], start: readonly Spot[]): Edge[] {
  const into = new Map<string, Edge[]>();
  for (const edge of edges) if (!into.get(keyOf(edge.to))?.push(edge)) into.set(keyOf(edge.to), [edge]);
  const kept = new Set(start.map(keyOf));
  const copied = (spot: Spot): Spot | undefined => {
    const [edge, other] = spot.kind === 'link' && !kept.has(keyOf(spot)) ? (into.get(keyOf(spot)) ?? []) : [];
    const name = edge?.from?.column.toLowerCase();
    return !other && name === spot.column.toLowerCase() && (edge?.expression.toLowerCase() || name) === name
      ? edge?.from
      : undefined;
  };
  const origin = (spot: Spot): Spot => {
    const earlier = copied(spot);
    return earlier ? origin(earlier) : spot;
  };
  return edges.filter(({ to }) => !copied(to)).map((edge) => ({ ...edge, from: edge.from && origin(edge.from) }));
}

export async function layOut(edges: readonly Edge[], start: readonly Spot[], terms: TermNames): Promise<Layout> {
  const boxes = new Map<string, { first: Spot; detail?: string; rows: Map<string, Omit<Row, 'y' | 'height'>> }>();
  const add = (spot: Spot, edge?: Edge): void => {
    const box = boxes.get(spot.holder.toLowerCase()) ?? {
      first: spot,
      rows: new Map<string, Omit<Row, 'y' | 'height'>>(),
    };
    const known = box.rows.get(keyOf(spot));
    const expressions = new Set(
      [...(known?.expression.split('\n') ?? []), ...(edge?.expression.split('\n') ?? [])].filter(Boolean),
    );
    box.rows.set(keyOf(spot), {
      ...spot,
      expression: [...expressions].join('\n'),
      position: edge?.position ?? known?.position,
    });
    boxes.set(spot.holder.toLowerCase(), {
      ...box,
      detail: box.detail ?? (spot.kind === 'link' ? edge?.stepType : spot.kind),
    });
  };
  for (const spot of start) add(spot);
  for (const edge of edges) {
    add(edge.to, edge);
    if (edge.from) add(edge.from);
  }
  const holders = [...boxes.values()].map(({ first, detail = 'step', rows: own }) => {
    let height = HEAD;
    const rows = [...own.values()].map((row) => {
      const named = terms[keyOf(row)]?.join(', ');
      const lines = 1 + (row.expression ? row.expression.split('\n').length : 0) + (named ? 1 : 0);
      const placed = { ...row, terms: named, y: height, height: LINE * lines };
      height += placed.height;
      return placed;
    });
    return { name: first.holder, kind: first.kind, detail, rows, height: height + 6 };
  });
  const joined = [
    ...new Map(
      edges.flatMap(({ from, to }) =>
        from && keyOf(from) !== keyOf(to) ? [[`${keyOf(from)} ${keyOf(to)}`, { from, to }] as const] : [],
      ),
    ).values(),
  ];
  const port = (
    row: Row,
    side: 'WEST' | 'EAST',
  ): { id: string } & Point & { layoutOptions: Record<string, string> } => ({
    id: `${side} ${keyOf(row)}`,
    x: side === 'WEST' ? 0 : WIDTH,
    y: row.y + LINE / 2,
    layoutOptions: { 'elk.port.side': side },
  });
  const laidOut = await elk.layout<ElkNode>({
    id: 'lineage',
    layoutOptions: OPTIONS,
    children: holders.map(({ rows, height }, at) => ({
      ...{ id: `n${at}`, width: WIDTH, height, layoutOptions: { 'elk.portConstraints': 'FIXED_POS' } },
      ports: rows.flatMap((row) => [port(row, 'WEST'), port(row, 'EAST')]),
    })),
    edges: joined.map(({ from, to }, at) => ({
      id: `e${at}`,
      sources: [`EAST ${keyOf(from)}`],
      targets: [`WEST ${keyOf(to)}`],
    })),
  });
  const { children = [], edges: routed = [], width = 0, height = 0 } = laidOut;
  return {
    ...{ width, height },
    holders: holders.map((holder, at) => ({ ...holder, x: children[at]?.x ?? 0, y: children[at]?.y ?? 0 })),
    lines: routed.flatMap(({ sections = [] }, at) =>
      sections.map(({ startPoint, bendPoints = [], endPoint }) => ({
        points: [startPoint, ...bendPoints, endPoint],
        isCondition: joined[at]?.to.column === '*',
      })),
    ),
  };
}
