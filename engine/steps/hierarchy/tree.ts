import {
  aggregateOf,
  and,
  choose,
  coalesce,
  concat,
  FALSE,
  held,
  isGiven,
  isNull,
  not,
  number,
  onlyIf,
  plus,
  shown,
  text,
  TRUE,
} from '../../algebra/build';
import {
  aggregate,
  filter,
  join,
  limit,
  project,
  recursion,
  sort,
  union,
  type Relation,
  type Site,
} from '../../algebra/relation';
import { columnValue, converted, INVALID, operation, type Scalar } from '../../algebra/scalar';
import { BIGINT, BOOLEAN, INT, VARCHAR } from '../../algebra/types';
import { checked } from '../../idioms/checks';
import { ascending, firstOfEach } from '../../idioms/ordering';

export const MAX_LEVELS = 1000;

/** A cycle is told from a hierarchy that is too deep by following it at least this far. */
const LEAST_FOLLOWED = 100;

export interface Nodes {
  readonly relation: Relation;
  readonly node: Scalar;
  readonly isRoot: Scalar;
  readonly isLeaf: Scalar;
}

export interface Links {
  readonly relation: Relation;
  readonly parent: Scalar;
  readonly child: Scalar;
}

interface Depths {
  readonly relation: Relation;
  readonly node: Scalar;
  /** The lengths of the paths from a root. They are NULL where there is none. */
  readonly shortest: Scalar;
  readonly longest: Scalar;
}

export function deeper(depth: Scalar): Scalar {
  return converted(plus(depth, number(1)), INT);
}

/** The nodes and links of a hierarchy. Each call gives them in new columns, so that they can be joined to each other. */
export class Tree {
  private readonly allLinks: Relation;
  private readonly allNodes: Relation;
  private readonly allDepths: Relation;
  private readonly problems: [rows: Relation, message: Scalar][] = [];

  constructor(
    rows: Relation,
    parent: Scalar,
    child: Scalar,
    private readonly maxDepth: number,
    private readonly site: Site,
  ) {
    const ends = [held(parent, site), held(child, site)];
    this.allLinks = aggregate(filter(rows, and(isGiven(parent), isGiven(child)), site), ends, [], site);
    this.allNodes = nodesIn(rows, parent, child, site);
    this.allDepths = this.measure();
    const nameless = concat('A row with the parent ', shown(parent), ' has no child. Filter it out first.');
    this.problems.push([filter(rows, isNull(child), site), nameless], this.cycleOrDepth());
  }

  nodes(): Nodes {
    const {
      relation,
      values: [node = INVALID, isChild = INVALID, isParent = INVALID],
    } = this.copy(this.allNodes);
    return { relation, node, isRoot: not(isChild), isLeaf: not(isParent) };
  }

  /** The links that lead into no cycle and to no node that is too deep, so that following them ends. */
  soundLinks(): Links & Pick<Nodes, 'isLeaf'> {
    const [links, depths, nodes] = [this.links(), this.depths(), this.nodes()];
    const sound = filter(depths.relation, operation('<=', [depths.longest, number(this.maxDepth, INT)]), this.site);
    const measured = this.joined(links.relation, sound, links.child, depths.node);
    const fromRoots = this.depths();
    const reached = this.joined(
      measured,
      filter(fromRoots.relation, isGiven(fromRoots.longest), this.site),
      links.parent,
      fromRoots.node,
    );
    return { ...links, relation: this.joined(reached, nodes.relation, links.child, nodes.node), isLeaf: nodes.isLeaf };
  }

  /** One link to each node: that of its longest or shortest path. With neither, several parents are an error. */
  linksOnPaths(longest: boolean | undefined): Links {
    const [links, depths] = [this.soundLinks(), this.depths()];
    if (longest === undefined) this.problems.push(this.severalParents());
    const order = [...ascending([longest ? depths.longest : depths.shortest], longest), ...ascending([links.parent])];
    return {
      ...links,
      relation: firstOfEach(
        this.joined(links.relation, depths.relation, links.parent, depths.node),
        [links.child],
        order,
        this.site,
      ),
    };
  }

  withChecks(rows: Relation): Relation {
    return this.problems.reduce((good, [problems, message]) => checked(good, problems, message, this.site), rows);
  }

  private get followed(): number {
    return Math.max(this.maxDepth, LEAST_FOLLOWED) + 1;
  }

  private links(): Links {
    const {
      relation,
      values: [parent = INVALID, child = INVALID],
    } = this.copy(this.allLinks);
    return { relation, parent, child };
  }

  private depths(): Depths {
    const {
      relation,
      values: [node = INVALID, shortest = INVALID, longest = INVALID],
    } = this.copy(this.allDepths);
    return { relation, node, shortest, longest };
  }

  private measure(): Relation {
    const { site } = this;
    const [roots, links, all] = [this.nodes(), this.links(), this.nodes()];
    const [node, depth] = [held(roots.node, site), held(number(0, INT), site)];
    const start = project(filter(roots.relation, roots.isRoot, site), [node, depth], site);
    const on = and(operation('=', [links.parent, node.read]), operation('<', [depth.read, number(this.followed, INT)]));
    const paths = recursion(start, links.relation, on, [links.child, deeper(depth.read)], site);
    const lengths = ['min', 'max'].map((name) => held(aggregateOf(name, INT, depth.read), site));
    return aggregate(
      join('left', [all.relation, paths], operation('=', [all.node, node.read]), site),
      [held(all.node, site)],
      lengths,
      site,
    );
  }

  /** From the worst node, the deepest parents lead round any cycle above it. A node that is met twice is on it. */
  private cycleOrDepth(): [Relation, Scalar] {
    const { site } = this;
    const badness = ({ longest }: Depths): Scalar => coalesce(longest, number(this.followed + 1, INT));
    const [depths, links, parents] = [this.depths(), this.links(), this.depths()];
    const isBad = (of: Depths): Scalar => operation('>', [badness(of), number(this.maxDepth, INT)]);
    const worstFirst = (of: Depths): ReturnType<typeof ascending> => [
      ...ascending([badness(of)], true),
      ...ascending([of.node]),
    ];
    const worst = limit(sort(filter(depths.relation, isBad(depths), site), worstFirst(depths), site), number(1), site);
    const badLinks = this.joined(
      links.relation,
      filter(parents.relation, isBad(parents), site),
      links.parent,
      parents.node,
    );
    const [node, steps] = [held(depths.node, site), held(number(0, INT), site)];
    const on = and(operation('=', [links.child, node.read]), operation('<', [steps.read, number(3 * MAX_LEVELS, INT)]));
    const way = recursion(
      project(worst, [node, steps], site),
      firstOfEach(badLinks, [links.child], worstFirst(parents), site),
      on,
      [links.parent, deeper(steps.read)],
      site,
    );

    const [met, times, first] = [
      held(node.read, site),
      held(aggregateOf('count', BIGINT), site),
      held(aggregateOf('min', INT, steps.read), site),
    ];
    const names = (condition: Scalar): ReturnType<typeof held> =>
      held(aggregateOf('joined texts', VARCHAR, onlyIf(condition, shown(met.read)), text(', '), first.read), site);
    const [cycle, deep] = [
      names(operation('>', [times.read, number(1)])),
      names(operation('<', [first.read, number(10, INT)])),
    ];
    const found = filter(
      aggregate(aggregate(way, [met], [times, first], site), [], [cycle, deep], site),
      isGiven(deep.read),
      site,
    );
    const inCycle = concat(
      'These nodes are on a cycle, where each is the child of the next: ',
      cycle.read,
      '. A root has a NULL parent.',
    );
    const tooDeep = concat(
      `These nodes are more than ${this.maxDepth} levels deep: `,
      deep.read,
      ". Raise 'max_depth', or mend their parents.",
    );
    return [found, choose(isGiven(cycle.read), inCycle, tooDeep)];
  }

  private severalParents(): [Relation, Scalar] {
    const { site } = this;
    const links = this.links();
    const [child, count] = [held(links.child, site), held(aggregateOf('count', BIGINT), site)];
    const names = held(aggregateOf('joined texts', VARCHAR, shown(links.parent), text(', '), links.parent), site);
    const several = filter(
      aggregate(links.relation, [child], [count, names], site),
      operation('>', [count.read, number(1)]),
      site,
    );
    return [
      several,
      concat(shown(child.read), ' has several parents: ', names.read, ". Say which path counts with 'longest_path'."),
    ];
  }

  private joined(left: Relation, right: Relation, a: Scalar, b: Scalar): Relation {
    return join('inner', [left, right], operation('=', [a, b]), this.site);
  }

  private copy(rows: Relation): { relation: Relation; values: Scalar[] } {
    const columns = rows.columns.map((column) => held(columnValue(column), this.site));
    return { relation: project(rows, columns, this.site), values: columns.map(({ read }) => read) };
  }
}

/** Each node, whether it has a parent, and whether it has a child. */
function nodesIn(rows: Relation, parent: Scalar, child: Scalar, site: Site): Relation {
  const mentions = (node: Scalar, ...facts: Scalar[]): Relation =>
    project(
      filter(rows, isGiven(node), site),
      [node, ...facts].map((value) => held(value, site)),
      site,
    );
  const all = union(mentions(child, isGiven(parent), FALSE), [mentions(parent, FALSE, TRUE)], site);
  const [node = INVALID, ...facts] = all.columns.map((column) => columnValue(column));
  return aggregate(
    all,
    [held(node, site)],
    facts.map((fact) => held(aggregateOf('max', BOOLEAN, fact), site)),
    site,
  );
}
