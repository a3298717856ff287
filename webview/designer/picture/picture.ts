import type { DiagramNode, FlowLink } from '../../../engine/designer/diagram';
import type { Slot } from '../../../engine/designer/gestures/gesture';

/** A diagram with its positions. The canvas and the SVG file are both drawn from it. */
export interface Picture {
  readonly boxes: readonly Box[];
  readonly wires: readonly Wire[];
  readonly marks: readonly Mark[];
  readonly width: number;
  readonly height: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly node: DiagramNode;
  readonly width: number;
  readonly height: number;
  /** Set for a step of a job that holds others. */
  readonly isFrame?: boolean;
  readonly ports: readonly Port[];
}

export interface Port {
  readonly id: string;
  readonly side: 'in' | 'out';
  /** From the top of its box. */
  readonly y: number;
  readonly label?: string;
  readonly isOpen?: boolean;
}

export interface Wire {
  readonly points: readonly Point[];
  readonly hasArrow?: boolean;
  /** Set for the way that only an error takes. */
  readonly isDashed?: boolean;
  /** Where its label is, or its place for a new step. */
  readonly middle?: Point;
  readonly link?: FlowLink;
  readonly slot?: Slot;
}

export type Mark = Point &
  (
    | { readonly kind: 'start' | 'end' | 'decision' | 'junction' }
    | { readonly kind: 'bar'; readonly height: number }
    | { readonly kind: 'label'; readonly text: string }
  );

export const STEP = { width: 176, height: 48 };
export const PORT_ROW = 22;
export const FRAME_HEAD = 28;

const CORNER = 8;

/** SVG path data for a line with round corners. */
export function pathOf(points: readonly Point[]): string {
  const toward = (from: Point, to: Point): string => {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const share = Math.min(CORNER / length, 0.5);
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  return points
    .map((point, at) => {
      const [before, after] = [points[at - 1], points[at + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
      return `L${toward(point, before)}Q${point.x} ${point.y} ${toward(point, after)}`;
    })
    .join('');
}

/** SVG path data for the head of an arrow at the line's end. */
export function arrowOf(points: readonly Point[], setBack = 0): string {
  const [from = { x: 0, y: 0 }, to = from] = points.slice(-2);
  const [dx, dy] = [Math.sign(Math.round(to.x - from.x)), Math.sign(Math.round(to.y - from.y))];
  const [x, y] = [to.x - dx * setBack, to.y - dy * setBack];
  return `M${x} ${y}l${-7 * dx - 4 * dy} ${-7 * dy - 4 * dx}l${8 * dy} ${8 * dx}z`;
}
