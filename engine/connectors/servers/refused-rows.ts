import type { Range } from '../staged-load';
import type { ServerFailure } from './connection';

/** Applies these rows, or else none of them and says why. */
export type Attempt = (range: Range) => Promise<ServerFailure | undefined>;

/** Applies what it can of a range that the server has refused, by halving it. It gives each row that is refused alone. */
export async function* refusedIn(
  { first, last }: Range,
  refusal: ServerFailure,
  attempt: Attempt,
): AsyncGenerator<[row: number, reason: string], void, void> {
  if (first >= last) return yield [first, refusal.message];
  const middle = Math.floor((first + last) / 2);
  for (const half of [
    { first, last: middle },
    { first: middle + 1, last },
  ]) {
    const own = await attempt(half);
    if (own) yield* refusedIn(half, own, attempt);
  }
}

/** A row may have been refused for want of a parent that came after it. So all are tried again, as long as one gets in. */
export async function tryAgain(refused: Map<number, string>, attempt: Attempt): Promise<void> {
  let rows = [...refused.keys()];
  for (let before = Infinity; rows.length < before; rows = rows.filter((row) => refused.has(row))) {
    before = rows.length;
    // Going to and fro settles a long line of descendants in either order.
    for (const row of rows.reverse()) {
      if (!(await attempt({ first: row, last: row }))) refused.delete(row);
    }
  }
}
