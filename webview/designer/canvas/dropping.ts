import type { FinalConnectionState } from '@xyflow/react';
import type { DragEvent } from 'react';
import type { FlowLink } from '../../../engine/designer/diagram';
import type { Slot } from '../../../engine/designer/gestures/gesture';
import type { Addition } from '../../../engine/designer/palette';
import { slotAfter } from '../commands';
import { client, nodesOf, type Desk } from '../desk';
import { DRAGGED_ADDITION } from '../palette';
import type { Point } from '../picture/picture';

export function pointOf(event: MouseEvent | TouchEvent | DragEvent): Point {
  const { clientX: x = 0, clientY: y = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {};
  return { x, y };
}

/** The innermost element under the pointer that has this data, and is not part of the node that is `dragged`. */
function under({ x, y }: Point, data: 'slot' | 'node', dragged?: string): HTMLElement | undefined {
  const found = document.elementsFromPoint(x, y).map((element) => element.closest<HTMLElement>(`[data-${data}]`));
  return found.find((element) => element && element.dataset.node !== (dragged ?? '')) ?? undefined;
}

/** Marks the place that a drop here would go to, and gives it. Without a point, it takes the mark away. */
export function aimAt(point: Point | undefined, { diagram }: Desk, dragged?: string): Slot | undefined {
  const slot = point && under(point, 'slot')?.dataset.slot;
  const node =
    point && slot === undefined && !(dragged && diagram.kind === 'flow') ? under(point, 'node', dragged) : undefined;
  for (const element of document.querySelectorAll<HTMLElement>('[data-slot], [data-node]'))
    element.toggleAttribute('data-aimed', element === node || (slot !== undefined && element.dataset.slot === slot));
  return slot === undefined ? node && slotAfter(diagram, [node.dataset.node ?? '']) : (JSON.parse(slot) as Slot);
}

/** An item of the palette, or a file from the Explorer or the object library. */
export async function dropAddition(event: DragEvent, desk: Desk): Promise<void> {
  const [point, data] = [pointOf(event), event.dataTransfer];
  const slot = aimAt(point, desk) ?? 'anywhere';
  aimAt(undefined, desk);
  const own = data.getData(DRAGGED_ADDITION);
  const [uri] = (data.getData('application/vnd.code.uri-list') || data.getData('text/uri-list')).split(/\r?\n/);
  const addition = own ? (JSON.parse(own) as Addition) : uri && (await client.additionOf(uri));
  if (addition) desk.add(addition, slot, point);
}

/** The end of a line that was drawn from a port, or of a link that is `moved`. Anywhere on a step will do. */
export function dropLine(point: Point, state: FinalConnectionState, moved: FlowLink | undefined, desk: Desk): void {
  const { diagram, perform } = desk;
  const { fromHandle: from, isValid } = state;
  const to = isValid ? state.toHandle : null;
  const otherId = to?.nodeId ?? under(point, 'node')?.dataset.node;
  if (!from?.id || otherId === from.nodeId) return;
  if (diagram.kind !== 'flow') {
    const [own, other] = [from.nodeId, otherId].map((id) => nodesOf(diagram).find((node) => node.id === id));
    const slot = own && ({ kind: 'after', step: own.path } as const);
    if (slot && other) void perform({ kind: 'move', step: other.path, to: slot });
    else desk.offer(slot);
    return;
  }
  const [own, other] = [from.nodeId, otherId].map((id) => diagram.nodes.find((node) => node.id === id));
  if (!own) return;
  if (from.type === 'target') {
    const input = own.inputs.find(({ id }) => id === from.id)?.path;
    const choices = (other?.outputs ?? [])
      .filter(({ id }) => !to || id === to.id)
      .map(({ link }) => ({
        label: link,
        icon: 'arrow-right',
        run: () => perform({ kind: 'connect', link, step: own.path, input }),
      }));
    // Which of several outputs is meant decides which rows are loaded.
    if (choices.length > 1) desk.openMenu(choices, point);
    else void choices[0]?.run();
    return;
  }
  const { link } = own.outputs.find(({ id }) => id === from.id) ?? {};
  // A new link that is let go near a port that is taken is one more input, and replaces none.
  const input = other?.inputs.find(({ id, isOpen }) => id === to?.id && (isOpen || moved))?.path;
  if (link && other) void perform({ kind: 'connect', link, step: other.path, input, leaves: moved?.path });
  else if (link && !moved) desk.offer({ kind: 'reading', link });
}
