import { createContext, use } from 'react';
import type { Stretch } from '../../engine/designer/column-path';
import type { Diagram, DiagramNode, JobNode } from '../../engine/designer/diagram';
import type { Gesture, Slot } from '../../engine/designer/gestures/gesture';
import type { Addition } from '../../engine/designer/palette';
import type { Comparison, DebugMarks, DesignerCalls, Done, RunOverlay } from '../messages';
import { clientOf } from '../shared/page';
import type { MenuItem } from './menu';
import type { Point } from './picture/picture';

export const client = clientOf<DesignerCalls>();

/** A column that has been picked, and its path. */
export interface Lit {
  readonly link: string;
  readonly column: string;
  readonly stretches: readonly Stretch[];
}

/** What all parts of the designer see and can do. */
export interface Desk {
  readonly diagram: Diagram;
  readonly version: number;
  readonly run: RunOverlay | null;
  readonly marks: DebugMarks;
  readonly comparison: Comparison | null;
  /** The ids of nodes and links. */
  readonly selection: readonly string[];
  readonly lit?: Lit;
  /** The ids of the nodes that the search finds, while there is one. */
  readonly found?: ReadonlySet<string>;
  /** The id of the node whose name is being typed. */
  readonly renaming?: string;
  /** The cursor of the text follows. */
  readonly select: (ids: readonly string[]) => void;
  readonly setRenaming: (id: string | undefined) => void;
  readonly light: (picked: Pick<Lit, 'link' | 'column'> | undefined) => void;
  /** Calls the client once all earlier calls are done, and shows its refusal. It gives whether there was none. */
  readonly act: (call: () => Promise<Done | void>) => Promise<boolean>;
  readonly perform: (gesture: Gesture) => Promise<boolean>;
  /** Without a slot it goes after the selected step. It may ask, at this point of the window, what is meant. */
  readonly add: (addition: Addition, slot: Slot | 'anywhere' | undefined, at: Point) => void;
  /** Has the user choose from the palette what goes there. */
  readonly offer: (slot: Slot | undefined) => void;
  readonly openMenu: (items: readonly MenuItem[], at: Point) => void;
}

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): Desk {
  const desk = use(DeskContext);
  if (!desk) throw new Error('This part is used outside the designer');
  return desk;
}

/** In the order of the text, a step before those that it holds. */
export function nodesOf(diagram: Diagram): readonly DiagramNode[] {
  const within = (step: JobNode): JobNode[] => [step, ...step.lanes.flatMap(({ steps }) => steps.flatMap(within))];
  return diagram.kind === 'flow' ? diagram.nodes : diagram.kind === 'job' ? diagram.lane.steps.flatMap(within) : [];
}

/** A vault's model is changed in its text and its forms, and by no gesture. */
export function isModel(diagram: Diagram): boolean {
  return diagram.of === 'vault';
}

export function nodeAtOffset(diagram: Diagram, offset: number): DiagramNode | undefined {
  return nodesOf(diagram).findLast(({ span }) => span.start <= offset && offset <= span.end);
}

export function isSameName(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}
