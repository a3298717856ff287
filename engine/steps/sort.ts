import { oneIf } from '../algebra/build';
import { kept, sort } from '../algebra/relation';
import { groupChange } from '../functions/rows';
import { Computation } from '../idioms/computation';
import { ascending, numbered } from '../idioms/ordering';
import { mapRows, withRows } from '../idioms/stream';
import { listOf, optional, required } from '../syntax/schema';
import { name, ordering } from '../syntax/values';
import { distinctly } from './columns';
import { bindKey } from './query/order';
import { from, namedMapping, rowScope, siteIn, stepType } from './step';

export const sortStep = stepType({
  name: 'sort',
  icon: 'sort-precedence',
  help: 'Sorts rows. Those with equal keys stay in the order that they came in.',
  keys: {
    from,
    order_by: required(listOf(ordering), 'The expressions to sort by, each with `desc` if wanted.'),
    key_change: optional(name, 'Adds a column of this name: 1 on the first row of each key, else 0.'),
  },
  bind({ from, order_by: order, key_change: flag, keySpans }, step) {
    const input = step.input(from);
    if (order.length === 0)
      step.report('bad-value', keySpans.order_by ?? step.site.span, 'A sort needs something to sort by.');
    const computation = new Computation(input.relation, step.site);
    const keys = order.map(({ expression, descending }) => ({
      value: computation.hold(bindKey(expression, rowScope(step, input)), siteIn(step, 'order_by', expression.span)),
      descending,
    }));
    const position = input.relation.ordered ? numbered(computation.rows, step.site) : undefined;
    const sorted = sort(
      position?.relation ?? computation.rows,
      [...keys, ...ascending(position ? [position.value] : [])],
      step.site,
    );
    if (!flag) return { output: withRows(input, sorted) };
    const change = groupChange(
      sorted,
      keys.map(({ value }) => value),
      step.site,
    );
    const mappings = [...input.columns.map(kept), namedMapping(flag, oneIf(change.value), step)];
    return { output: mapRows(withRows(input, change.relation), distinctly(mappings, flag.span, step), step.site) };
  },
});
