import { coalesce, held, isNull, oneIf, windowed } from '../../algebra/build';
import { isUnknownColumns } from '../../algebra/column';
import {
  copied,
  ending,
  extend,
  filter,
  join,
  mapping,
  project,
  type Mapping,
  type Relation,
  type SortKey,
} from '../../algebra/relation';
import { columnValue, INVALID, operation, type Scalar } from '../../algebra/scalar';
import { bindExpression } from '../../expressions/bind';
import { Computation } from '../../idioms/computation';
import { arranged, ascending, over } from '../../idioms/ordering';
import { streamOf, type Stream } from '../../idioms/stream';
import type { Ordering } from '../../syntax/ast';
import { defaulted, listOf, mapOf, record, required, type Values } from '../../syntax/schema';
import { expression, ordering } from '../../syntax/values';
import { asPartner, columnOf, distinctly } from '../columns';
import { from, rowScope, siteIn, stepType, type Input, type Step } from '../step';
import { between, coded, comparisonKeys, prepared, unlessBlank } from './comparisons';
import { groupsOf } from './groups';
import { pairsOf, type Candidates, type Pairs } from './pairs';

const keys = {
  from,
  blocks: defaulted(
    mapOf(listOf(expression)),
    [],
    'Lists of blocking keys, by names of your choice. Two rows are compared if they agree in all keys of some list. Without one, all are.',
  ),
  compare: required(mapOf(record(comparisonKeys)), 'The comparisons by name.'),
  threshold: required(between(1, 100), 'The least total score of a match, from 1 to 100.'),
  best: defaulted(listOf(ordering), [], "The order in which a group's first row is its best."),
  best_values: defaulted(
    mapOf(listOf(ordering)),
    [],
    'Columns that the output `best` takes from the first row that has a value: by the order given here, and then by `best`.',
  ),
  max_block: defaulted(between(2, 100_000), 1000, 'The most rows that one block may have.'),
};
type Options = Values<typeof keys>;

export const match = stepType({
  name: 'match',
  icon: 'group-by-ref-type',
  help:
    'Finds duplicates. Each row gets `MATCH_ROW`, `MATCH_GROUP`, `MATCH_SIZE`, `MATCH_SCORE` and `MATCH_BEST`. The output `best` has ' +
    'one row for each group, and `pairs` has the scores of each match.',
  starter: 'threshold: 85',
  keys,
  bind(options, step) {
    const { site } = step;
    const input = asPartner(options.from, step);
    if (options.compare.length === 0)
      step.report('bad-value', options.keySpans.compare ?? site.span, 'A match needs at least one comparison.');
    const { candidates, orders } = candidatesOf(input, options, step);
    const { id } = candidates;
    const pairs = pairsOf(candidates, options, site);
    const groups = groupsOf(pairs, site);
    const group = held(coalesce(groups.group, id), site);
    const joined = extend(
      join('left', [candidates.rows, groups.rows], operation('=', [id, groups.id]), site),
      [group],
      site,
    );
    const size = over(joined, { partition: [group.read], order: [] }, windowed('count'), site);
    const isBest = operation('=', [id, group.read]);
    const output = (rows: Relation, own: readonly Mapping[], added: Readonly<Record<string, Scalar>>): Stream => {
      const mappings = [...own, ...Object.entries(added).map(([name, value]) => mapping(name, value, site))];
      return streamOf(project(arranged(rows, [group.read, id], site), distinctly(mappings, site.span, step), site));
    };
    const ofGroup = { MATCH_GROUP: group.read, MATCH_SIZE: size.value };
    const best = bestValues(size.relation, input, orders, group.read, id, step);
    const lesser = ending(site, () => 'Another row is the best of its group.');
    return {
      output: output(
        size.relation,
        input.columns.map((column) => copied(column)),
        { MATCH_ROW: id, ...ofGroup, MATCH_SCORE: groups.score, MATCH_BEST: oneIf(isBest) },
      ),
      named: [
        { name: 'best', stream: output(filter(best.rows, isBest, lesser), best.mappings, ofGroup) },
        { name: 'pairs', stream: pairsOutput(pairs, options, step) },
      ],
    };
  },
});

type Orders = ReadonlyMap<Input['columns'][number], readonly SortKey[]>;

/** The rows are numbered by their values, best first. So no number depends on the order that they came in. */
function candidatesOf(input: Input, options: Options, step: Step): { candidates: Candidates; orders: Orders } {
  const [scope, computation] = [rowScope(step, input), new Computation(input.relation, step.site)];
  const read = (written: Ordering['expression'], key: string): Scalar =>
    computation.hold(bindExpression(written, scope), siteIn(step, key, written.span));
  const orderOf = (list: readonly Ordering[]): SortKey[] =>
    list.map(({ expression: written, descending }) => ({ value: read(written, 'best'), descending }));
  const blocks = options.blocks.map(({ name, span, value }) => {
    if (value.length === 0) step.report('bad-value', span, `The block ${name} needs at least one key.`);
    const own = value.map((written, at) => ({
      name: written.kind === 'column' ? written.name.value : `key ${at + 1}`,
      value: computation.hold(unlessBlank(read(written, `block ${name}`))),
    }));
    return { name, keys: own, site: siteIn(step, `block ${name}`, span) };
  });
  const comparisons = options.compare.map(({ name, value }) => {
    const own = { ...value, name };
    const plain = computation.hold(prepared(own, read(value.value, `comparison ${name}`)));
    return { ...own, read: computation.hold(coded(own, plain)) };
  });
  const orders = new Map(
    options.best_values.flatMap(({ name, span, value }) => {
      const [column, order] = [columnOf(input, { value: name, span }, step), orderOf(value)];
      return column ? [[column, order] as const] : [];
    }),
  );
  const known = input.columns.filter((column) => !isUnknownColumns(column));
  const order = [...orderOf(options.best), ...ascending(known.map((column) => columnValue(column)))];
  const { relation: rows, value: id } = over(
    computation.rows,
    { partition: [], order },
    windowed('row_number'),
    step.site,
  );
  const all = blocks.length > 0 ? blocks : [{ name: '', keys: [], site: step.site }];
  return { candidates: { rows, id, blocks: all, comparisons }, orders };
}

function bestValues(
  all: Relation,
  input: Input,
  orders: Orders,
  group: Scalar,
  id: Scalar,
  { site }: Step,
): { rows: Relation; mappings: Mapping[] } {
  let rows = all;
  const mappings = input.columns.map((column) => {
    const [own, value] = [orders.get(column), columnValue(column)];
    if (!own) return copied(column);
    const order = [...ascending([isNull(unlessBlank(value))]), ...own, ...ascending([id])];
    const first = over(rows, { partition: [group], order }, windowed('first_value', value), site);
    rows = first.relation;
    return mapping(column.name, first.value, column.origin);
  });
  return { rows, mappings };
}

function pairsOutput({ rows, first, second, total, scores }: Pairs, { compare }: Options, step: Step): Stream {
  const { site } = step;
  const mappings = [
    mapping('MATCH_ROW', first, site),
    mapping('MATCH_OTHER_ROW', second, site),
    mapping('MATCH_SCORE', total, site),
    ...compare.map(({ name }, at) => mapping(`${name}_score`, scores[at] ?? INVALID, site)),
  ];
  return streamOf(project(arranged(rows, [first, second], site), distinctly(mappings, site.span, step), site));
}
