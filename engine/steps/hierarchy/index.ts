import { aggregateOf, choose, held, number, oneIf } from '../../algebra/build';
import { aggregate, filter, mapping, project, recursion, type Relation, type Site } from '../../algebra/relation';
import { columnValue, converted, literal, operation } from '../../algebra/scalar';
import { commonType } from '../../algebra/type-rules';
import { INT, typeName } from '../../algebra/types';
import { arranged } from '../../idioms/ordering';
import { streamOf } from '../../idioms/stream';
import { defaulted, optional, required } from '../../syntax/schema';
import { choice, columnName, flag, wholeNumber } from '../../syntax/values';
import { columnOf } from '../columns';
import { from, stepType } from '../step';
import { deeper, MAX_LEVELS, Tree } from './tree';

export const hierarchyFlattening = stepType({
  name: 'hierarchy_flattening',
  icon: 'type-hierarchy-sub',
  help:
    'Flattens rows of parents and children. A node with no row of its own, or a NULL parent, is a root. A cycle is an error. ' +
    '`vertical` pairs each node with itself and with all below it, in `ANCESTOR`, `DESCENDENT`, `DEPTH`, `ROOT_FLAG` (of the ancestor) ' +
    'and `LEAF_FLAG` (of the descendant). `horizontal` gives each node as `CURRENT_LEAF`, with its `LEAF_LEVEL` and its path in `LEVEL0` to `LEVELn`.',
  keys: {
    from,
    parent: required(columnName, "The column with a node's parent."),
    child: required(columnName, 'The column with the node.'),
    mode: defaulted(choice('vertical', 'horizontal'), 'vertical', 'The shape of the output.'),
    max_depth: optional(
      wholeNumber,
      `The deepest level, where a root has 0. A deeper node is an error. \`horizontal\` needs it. At most, and by default, ${MAX_LEVELS}.`,
    ),
    longest_path: optional(
      flag,
      'Where several paths lead to a node: whether the longest counts, or the shortest. By default the shortest does in `vertical`, and `horizontal` fails.',
    ),
  },
  bind(options, step) {
    const input = step.input(options.from);
    const [parent, child] = [columnOf(input, options.parent, step), columnOf(input, options.child, step)];
    const { max_depth: depth = MAX_LEVELS, keySpans, longest_path: longest } = options;
    const type = parent && child && commonType(parent.type, child.type);
    if (parent && child && !type) {
      step.report(
        'type-mismatch',
        options.child.span,
        `The parent is ${typeName(parent.type)} and the child ${typeName(child.type)}. Cast one of them.`,
      );
    }
    if (depth > MAX_LEVELS)
      step.report('too-large', keySpans.max_depth ?? step.site.span, `A hierarchy may have ${MAX_LEVELS} levels.`);
    const lacksDepth = options.mode === 'horizontal' && !keySpans.max_depth;
    if (lacksDepth)
      step.report('missing-key', step.site.span, "'max_depth' is missing. It says how many LEVEL columns there are.");
    if (!parent || !child || !type || lacksDepth || depth > MAX_LEVELS) return undefined;

    const tree = new Tree(
      input.relation,
      converted(columnValue(parent), type),
      converted(columnValue(child), type),
      depth,
      step.site,
    );
    const rows =
      options.mode === 'vertical'
        ? vertical(tree, longest ?? false, step.site)
        : horizontal(tree, depth, longest, step.site);
    return { output: streamOf(tree.withChecks(rows)) };
  },
});

function vertical(tree: Tree, longest: boolean, site: Site): Relation {
  const [nodes, links] = [tree.nodes(), tree.soundLinks()];
  const [ancestor, descendant] = [held(nodes.node, site, 'ANCESTOR'), held(nodes.node, site, 'DESCENDENT')];
  const [depth, root, leaf] = [
    held(number(0, INT), site),
    held(oneIf(nodes.isRoot), site, 'ROOT_FLAG'),
    held(oneIf(nodes.isLeaf), site, 'LEAF_FLAG'),
  ];
  const start = project(nodes.relation, [ancestor, descendant, depth, root, leaf], site);
  const next = [ancestor.read, links.child, deeper(depth.read), root.read, oneIf(links.isLeaf)];
  const paths = recursion(start, links.relation, operation('=', [links.parent, descendant.read]), next, site);
  const pair = [ancestor, descendant, root, leaf].map(({ column, read }) => ({ column, value: read }));
  const distance = held(aggregateOf(longest ? 'max' : 'min', INT, depth.read), site, 'DEPTH');
  const pairs = arranged(
    aggregate(paths, pair, [distance], site),
    [ancestor.read, distance.read, descendant.read],
    site,
  );
  return project(
    pairs,
    [ancestor, descendant, distance, root, leaf].map(({ column, read }) => mapping(column.name, read, site)),
    site,
  );
}

function horizontal(tree: Tree, maxDepth: number, longest: boolean | undefined, site: Site): Relation {
  const [nodes, links] = [tree.nodes(), tree.linksOnPaths(longest)];
  const [node, level] = [held(nodes.node, site, 'CURRENT_LEAF'), held(number(0, INT), site, 'LEAF_LEVEL')];
  const path = Array.from({ length: maxDepth + 1 }, (_, at) =>
    held(at === 0 ? nodes.node : literal(null, nodes.node.type), site, `LEVEL${at}`),
  );
  const start = project(filter(nodes.relation, nodes.isRoot, site), [node, level, ...path], site);
  const steps = path.map(({ read }, at) =>
    choose(operation('=', [level.read, number(at - 1, INT)]), links.child, read),
  );
  const paths = recursion(
    start,
    links.relation,
    operation('=', [links.parent, node.read]),
    [links.child, deeper(level.read), ...steps],
    site,
  );
  return arranged(paths, [level.read, ...path.map(({ read }) => read)], site);
}
