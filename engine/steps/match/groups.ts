import { aggregateOf, and, choose, held, number, plus, text } from '../../algebra/build';
import { aggregate, filter, join, project, recursion, union, type Relation, type Site } from '../../algebra/relation';
import { columnValue, INVALID, operation, type Scalar } from '../../algebra/scalar';
import { BIGINT, INT } from '../../algebra/types';
import { checked } from '../../idioms/checks';
import { copyOf, type Pairs } from './pairs';

const LONGEST_CHAIN = 100;

/** The rows that have a match. */
export interface Groups {
  readonly rows: Relation;
  readonly id: Scalar;
  /** The smallest number among the rows that a chain of matches leads to. */
  readonly group: Scalar;
  /** That of its closest match. */
  readonly score: Scalar;
}

export function groupsOf({ rows, first, second, total }: Pairs, site: Site): Groups {
  const links = union(
    copyOf(rows, [first, second, total], site).rows,
    [copyOf(rows, [second, first, total], site).rows],
    site,
  );
  const [from = INVALID, to = INVALID, closeness = INVALID] = links.columns.map((column) => columnValue(column));
  const id = held(from, site);
  const [nearest, score] = [held(aggregateOf('min', BIGINT, to), site), held(aggregateOf('max', INT, closeness), site)];
  const matched = aggregate(links, [id], [nearest, score], site);

  const smaller = choose(operation('<', [nearest.read, id.read]), nearest.read, id.read);
  const [row, group, steps] = [held(id.read, site), held(smaller, site), held(number(1), site)];
  const on = and(operation('=', [from, row.read]), operation('<=', [steps.read, number(LONGEST_CHAIN)]));
  const next = [to, group.read, plus(steps.read, number(1))];
  const spread: Relation = {
    ...recursion(project(matched, [row, group, steps], site), links, on, next, site),
    keepsLeast: true,
  };
  const settled = checked(
    spread,
    filter(spread, operation('>', [steps.read, number(LONGEST_CHAIN)]), site),
    text(
      `Rows are joined by a chain of over ${LONGEST_CHAIN} matches, so its ends are hardly alike. Raise 'threshold'.`,
    ),
    site,
  );
  return {
    rows: join('inner', [matched, settled], operation('=', [id.read, row.read]), site),
    id: id.read,
    group: group.read,
    score: score.read,
  };
}
