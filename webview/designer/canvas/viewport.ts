import { useReactFlow, type Viewport } from '@xyflow/react';
import { useEffect, useRef, type RefObject } from 'react';
import { FRAME_HEAD, STEP, type Picture, type Point } from '../picture/picture';

const MARGIN = 28;
/** Below this, names cannot be read, so a larger diagram first shows its start. */
const READABLE = 0.7;

interface Place extends Point {
  readonly id: string;
  readonly width: number;
  readonly height: number;
}

export function focusCanvas(): void {
  document.querySelector<HTMLElement>('.canvas')?.focus();
}

/** Where each node and link is grasped: a frame by its head. */
export function placesIn({ boxes, wires }: Picture): Place[] {
  return [
    ...boxes.map(({ node: { id }, x, y, isFrame }) => ({
      id,
      x,
      y,
      width: STEP.width,
      height: isFrame ? FRAME_HEAD : STEP.height,
    })),
    ...wires.flatMap(({ link, middle }) =>
      link && middle ? [{ id: link.id, x: middle.x - 40, y: middle.y - 10, width: 80, height: 20 }] : [],
    ),
  ];
}

/** The nearest place in this direction. One that is straight ahead counts as nearer. */
export function neighbourOf(
  places: readonly Place[],
  id: string | undefined,
  [dx, dy]: readonly [number, number],
): Place | undefined {
  const own = places.find((place) => place.id === id);
  if (!own) return places.toSorted((a, b) => a.x - b.x || a.y - b.y)[0];
  const costs = places.map((place) => {
    const [x, y] = [
      place.x + place.width / 2 - own.x - own.width / 2,
      place.y + place.height / 2 - own.y - own.height / 2,
    ];
    const [ahead, aside] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
    return { place, cost: ahead > 1 ? ahead + 3 * aside : Infinity };
  });
  return costs.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost)[0]?.place;
}

/** Sets the first viewport. After that it moves only to bring a place into sight that is newly `wanted`. */
export function useViewport(
  picture: Picture,
  wanted: readonly (string | undefined)[],
  kept: Viewport | undefined,
  canvas: RefObject<HTMLElement | null>,
): void {
  const view = useReactFlow();
  const isSet = useRef(kept !== undefined);
  const followed = useRef<readonly (string | undefined)[]>([]);
  useEffect(() => {
    const { clientWidth: width = 0, clientHeight: height = 0 } = canvas.current ?? {};
    if (!view.viewportInitialized || width === 0) return;
    let { x, y, zoom } = view.getViewport();
    const wasSet = isSet.current;
    if (!wasSet) {
      zoom = Math.max(
        READABLE,
        Math.min(1, (width - 2 * MARGIN) / picture.width, (height - 2 * MARGIN) / picture.height),
      );
      [x, y] = [MARGIN, Math.max(MARGIN, Math.min(3 * MARGIN, (height - picture.height * zoom) / 2))];
      isSet.current = true;
    }
    const isNew = wanted.some((id, at) => id !== followed.current[at]);
    const places = isNew ? placesIn(picture) : [];
    const fresh = wanted.flatMap((id, at) => places.filter((place) => place.id === id && id !== followed.current[at]));
    // One that is not drawn yet is waited for.
    followed.current = wanted.map((id, at) =>
      !id || fresh.some((place) => place.id === id) ? id : followed.current[at],
    );
    const shifted = (offset: number, start: number, size: number, room: number): number => {
      const [near, far] = [offset + start * zoom, offset + (start + size) * zoom];
      return near < 0 ? offset + MARGIN - near : far > room ? offset + room - MARGIN - far : offset;
    };
    for (const place of fresh)
      [x, y] = [shifted(x, place.x, place.width, width), shifted(y, place.y, place.height, height)];
    if (fresh.length > 0 || !wasSet) void view.setViewport({ x, y, zoom });
  }, [view, picture, wanted, canvas]);
}
