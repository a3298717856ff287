import { allSame, and, choose, FALSE, isGiven, not, number, or, text } from '../../algebra/build';
import { filter, type Relation, type Site } from '../../algebra/relation';
import { columnsIn, INVALID, operation, rewrite, type Scalar } from '../../algebra/scalar';
import { repeated } from '../../idioms/repeat';
import type { Stream } from '../../idioms/stream';

interface Keyed {
  readonly relation: Relation;
  readonly keys: readonly Scalar[];
  /** Whether the row stands for the key that an update has left. */
  readonly isLeft: Scalar;
}

export function unmoved({ relation }: Stream, keys: readonly Scalar[]): Keyed {
  return { relation, keys, isLeft: FALSE };
}

/** An update whose before image has another key ends that key. So it comes twice, first with the earlier key. */
export function withKeysLeftBehind(changes: Stream, keys: readonly Scalar[], site: Site): Keyed {
  const { before, operations } = changes;
  if (!operations.includes('update') || !keys.flatMap(columnsIn).every((column) => before.has(column)))
    return unmoved(changes, keys);
  const earlier = keys.map((key) =>
    rewrite(key, (part) => (part.kind === 'column' ? before.get(part.column) : undefined)),
  );
  // An update without a before image has NULL there.
  const hasMoved = and(
    operation('=', [changes.operation, text('update')]),
    or(...earlier.map(isGiven)),
    not(allSame(earlier, keys)),
  );
  const copies = repeated(changes.relation, 2, site);
  const isLeft = operation('=', [copies.value, number(0)]);
  return {
    relation: filter(copies.relation, or(not(isLeft), hasMoved), site),
    keys: keys.map((key, at) => choose(isLeft, earlier[at] ?? INVALID, key)),
    isLeft,
  };
}
