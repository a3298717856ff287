import { and, concat, held, holds, isGiven, listed, not, number, windowed } from '../../algebra/build';
import { extend, filter, join, project, sort, union, type Relation, type Site } from '../../algebra/relation';
import { columnValue, INVALID, operation, type Scalar } from '../../algebra/scalar';
import { checked, type NamedValue } from '../../idioms/checks';
import { ascending, over } from '../../idioms/ordering';
import { scoreOf, verdictOn, type Comparison } from './comparisons';

/** The rows, with what reads each one's number, keys and compared values. */
export interface Candidates {
  readonly rows: Relation;
  readonly id: Scalar;
  readonly blocks: readonly Block[];
  readonly comparisons: readonly (Comparison & { readonly read: Scalar })[];
}

export interface Block {
  readonly name: string;
  readonly keys: readonly NamedValue[];
  readonly site: Site;
}

/** Each pair of rows that match, once, with the smaller number first. */
export interface Pairs {
  readonly rows: Relation;
  readonly first: Scalar;
  readonly second: Scalar;
  readonly total: Scalar;
  readonly scores: readonly Scalar[];
}

interface Limits {
  readonly threshold: number;
  readonly max_block: number;
}

export function pairsOf(candidates: Candidates, limits: Limits, site: Site): Pairs {
  const [first = candidates.rows, ...others] = candidates.blocks.map((block) => within(block, candidates, limits));
  const rows = others.length > 0 ? union(first, others, site) : first;
  const [a = INVALID, b = INVALID, total = INVALID, ...scores] = rows.columns.map((column) => columnValue(column));
  return { rows, first: a, second: b, total, scores };
}

function within(block: Block, { rows, id, blocks, comparisons }: Candidates, limits: Limits): Relation {
  const { site } = block;
  const earlier = blocks.slice(0, blocks.indexOf(block));
  const keysOf = ({ keys }: Block): Scalar[] => keys.map(({ value }) => value);
  const needed = [id, ...[block, ...earlier].flatMap(keysOf), ...comparisons.map(({ read }) => read)];
  const slim = copyOf(filter(rows, and(...keysOf(block).map(isGiven)), site), needed, site);
  const size = over(slim.rows, { partition: keysOf(block).map(slim.of), order: [] }, windowed('count'), site);

  // A block that is too large is left out, so that its refusal comes at once.
  const fitting = and(operation('>', [size.value, number(1)]), operation('<=', [size.value, number(limits.max_block)]));
  const members = filter(size.relation, fitting, site);
  const side = (): Copy => {
    const own = copyOf(members, needed.map(slim.of), site);
    return { rows: own.rows, of: (value) => own.of(slim.of(value)) };
  };
  const [a, b] = [side(), side()];
  const together = (own: Block): Scalar => and(...keysOf(own).map((key) => operation('=', [a.of(key), b.of(key)])));
  const all = join('inner', [a.rows, b.rows], and(together(block), operation('<', [a.of(id), b.of(id)])), site);
  const fresh = earlier.length > 0 ? filter(all, and(...earlier.map((own) => not(holds(together(own))))), site) : all;

  const scores = comparisons.map((each) => ({
    each,
    own: held(scoreOf(each, a.of(each.read), b.of(each.read)), site),
  }));
  const { isMatch, total } = verdictOn(
    scores.map(({ each, own }) => ({ ...each, score: own.read })),
    limits.threshold,
  );
  const scored = extend(
    fresh,
    scores.map(({ own }) => own),
    site,
  );
  const values = [a.of(id), b.of(id), total, ...scores.map(({ own }) => own.read)];
  const matches = copyOf(filter(scored, isMatch, site), values, site).rows;

  const keys = block.keys.map(({ name, value }) => ({ name, value: slim.of(value) }));
  const tooLarge = sort(
    filter(size.relation, operation('>', [size.value, number(limits.max_block)]), site),
    [...ascending([size.value], true), ...ascending(keysOf(block).map(slim.of))],
    site,
  );
  const which = keys.length > 0 ? [' rows have the key (', listed(keys), ')'] : [' rows are in one block'];
  const advice = `, and ${limits.max_block} can be compared. Add a key under 'blocks', or raise 'max_block'.`;
  return checked(matches, tooLarge, concat(size.value, ...which, advice), site);
}

export interface Copy {
  readonly rows: Relation;
  readonly of: (value: Scalar) => Scalar;
}

/** Just these values, in columns of their own, so that the rows can be joined to their own kind. */
export function copyOf(rows: Relation, values: readonly Scalar[], site: Site): Copy {
  const copies = values.map((value) => held(value, site));
  return { rows: project(rows, copies, site), of: (value) => copies[values.indexOf(value)]?.read ?? INVALID };
}
