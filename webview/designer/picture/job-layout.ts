import type { JobNode, Lane } from '../../../engine/designer/diagram';
import type { Slot } from '../../../engine/designer/gestures/gesture';
import { FRAME_HEAD, STEP, type Box, type Mark, type Picture, type Point, type Wire } from './picture';

const GAP = 48;
const PAD = 14;
/** Between a frame's side and where its lanes part or meet. */
const FORK = 24;
const LABEL_CHARACTER = 6.2;

interface Sheet {
  readonly boxes: Box[];
  readonly wires: Wire[];
  readonly marks: Mark[];
}

/** Something that is entered at its left and left at its right, both on one axis. */
interface Figure {
  readonly width: number;
  readonly above: number;
  readonly below: number;
  draw(sheet: Sheet, at: Point): void;
}

interface Row {
  readonly figure: Figure;
  readonly label?: string;
  readonly isDashed?: boolean;
}

/** A job is a nest of lists, so each step's place follows from the sizes of those before it. */
export function layOutJob(lane: Lane): Picture {
  const sheet: Sheet = { boxes: [], wires: [], marks: [] };
  const { width, above, below, ...figure } = laneOf(lane);
  figure.draw(sheet, { x: 8, y: above });
  sheet.marks.push({ kind: 'start', x: 8, y: above }, { kind: 'end', x: width + 8, y: above });
  return { ...sheet, width: width + 16, height: above + below };
}

function laneOf({ path, steps }: Lane): Figure {
  return chain(steps, { kind: 'into', list: path });
}

/** Steps in a row, with a place for another before each, and the `last` one after them. */
function chain(steps: readonly JobNode[], last: Slot): Figure {
  const parts = steps.flatMap((step) => [
    wire({ kind: 'before', step: step.path }, step.lanes.length === 0),
    figureOf(step),
  ]);
  return inRow([...parts, wire(last, false, steps.length === 0 ? 2 * GAP : GAP)]);
}

function inRow(parts: readonly Figure[]): Figure {
  return {
    width: parts.reduce((sum, { width }) => sum + width, 0),
    above: Math.max(...parts.map(({ above }) => above)),
    below: Math.max(...parts.map(({ below }) => below)),
    draw(sheet, { x, y }) {
      for (const part of parts) {
        part.draw(sheet, { x, y });
        x += part.width;
      }
    },
  };
}

function wire(slot: Slot, hasArrow: boolean, width = GAP): Figure {
  return {
    width,
    above: 12,
    below: 12,
    draw: ({ wires }, { x, y }) =>
      wires.push({
        points: [
          { x, y },
          { x: x + width, y },
        ],
        middle: { x: x + width / 2 - (hasArrow ? 3 : 0), y },
        hasArrow,
        slot,
      }),
  };
}

function figureOf(node: JobNode): Figure {
  if (node.lanes.length > 0) return frameOf(node);
  const half = STEP.height / 2;
  const ports = [{ id: node.id, side: 'out', y: half } as const];
  return {
    width: STEP.width,
    above: half,
    below: half,
    draw: ({ boxes }, { x, y }) => boxes.push({ node, x, y: y - half, ...STEP, ports }),
  };
}

function rowsOf({ type, lanes }: JobNode): Row[] {
  const [first] = lanes;
  if (type !== 'parallel' || !first) {
    const isLabelled = type === 'if' || type === 'try';
    return lanes
      .filter(({ key }) => key !== 'finally')
      .map((lane) => ({
        figure: laneOf(lane),
        label: isLabelled ? lane.label : undefined,
        isDashed: lane.key === 'catch',
      }));
  }
  // A branch that is a list takes further steps inside.
  const branches = first.steps.map((step) => ({
    figure: step.type === 'steps' ? figureOf(step) : chain([step], { kind: 'after', step: step.path }),
  }));
  return [
    ...branches,
    { figure: wire({ kind: 'into', list: first.path }, false, 2 * GAP), label: 'new branch', isDashed: true },
  ];
}

/** Lanes under each other, which part at the left and meet at the right. What `finally` holds comes after that. */
function frameOf(node: JobNode): Figure {
  const rows = rowsOf(node);
  const last = node.lanes.find(({ key }) => key === 'finally');
  const tail = last && laneOf(last);
  const lead = Math.max(...rows.map(({ label = '' }) => label.length * LABEL_CHARACTER), 0) + PAD;
  const tailWidth = tail ? tail.width + 40 : 0;
  const headWidth = Math.min(420, (node.name.length + node.detail.length) * 7 + 90);
  const lanesWidth = Math.max(
    headWidth - tailWidth,
    lead + Math.max(...rows.map(({ figure }) => figure.width)) + PAD / 2,
  );
  const width = 2 * FORK + lanesWidth + tailWidth;
  const firstAbove = Math.max(rows[0]?.figure.above ?? 0, tail?.above ?? 0, 16);
  let bottom = -firstAbove;
  const axes = rows.map(({ figure }, at) => {
    const axis = at === 0 ? 0 : bottom + PAD + Math.max(figure.above, 16);
    bottom = axis + figure.below;
    return axis;
  });
  const isLoop = node.type === 'while';
  const above = FRAME_HEAD + PAD / 2 + firstAbove;
  const below = Math.max(bottom + (isLoop ? PAD : 0), tail?.below ?? 0) + PAD;
  return {
    width,
    above,
    below,
    draw(sheet, { x, y }) {
      const { boxes, wires, marks } = sheet;
      const [left, right] = [x + FORK, x + FORK + lanesWidth];
      boxes.push({ node, x, y: y - above, width, height: above + below, isFrame: true, ports: [] });
      wires.push({
        points: [
          { x, y },
          { x: left, y },
        ],
      });
      for (const [at, { figure, label, isDashed }] of rows.entries()) {
        const axis = y + (axes[at] ?? 0);
        const turn = (side: number): Point[] => (at === 0 ? [] : [{ x: side, y: axis }]);
        wires.push({ points: [{ x: left, y }, ...turn(left), { x: left + lead, y: axis }], isDashed });
        figure.draw(sheet, { x: left + lead, y: axis });
        wires.push({ points: [{ x: left + lead + figure.width, y: axis }, ...turn(right), { x: right, y }], isDashed });
        if (label) marks.push({ kind: 'label', text: label, x: left + 14, y: axis - 6 });
      }
      if (isLoop) {
        const under = y + bottom + PAD;
        wires.push({
          points: [
            { x: right, y },
            { x: right, y: under },
            { x: left, y: under },
            { x: left, y: y + 10 },
          ],
          hasArrow: true,
        });
      }
      wires.push({
        points: [
          { x: right, y },
          { x: tail ? right + 40 : x + width, y },
        ],
      });
      if (tail) {
        tail.draw(sheet, { x: right + 40, y });
        marks.push({ kind: 'label', text: 'finally', x: right + 8, y: y - 6 });
        wires.push({
          points: [
            { x: right + tailWidth, y },
            { x: x + width, y },
          ],
        });
      }
      if (node.type === 'parallel')
        marks.push(
          ...[left, right].map((side): Mark => ({ kind: 'bar', x: side, y: y - 10, height: (axes.at(-2) ?? 0) + 20 })),
        );
      else if (node.type !== 'steps')
        marks.push(
          { kind: node.type === 'try' ? 'junction' : 'decision', x: left, y },
          { kind: 'junction', x: right, y },
        );
    },
  };
}
