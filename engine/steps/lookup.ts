import { choose, concat, holds, listed, not, raise, TRUE } from '../algebra/build';
import { filter } from '../algebra/relation';
import { columnsIn, type Scalar } from '../algebra/scalar';
import { bindCondition, bindExpression } from '../expressions/bind';
import { Computation } from '../idioms/computation';
import { unlessPaired } from '../idioms/endings';
import { lookUp } from '../idioms/lookup';
import { mapRows, withRows } from '../idioms/stream';
import { sameName } from '../syntax/names';
import { defaulted, listOf, optional, required } from '../syntax/schema';
import { choice, expression, link, name, ordering } from '../syntax/values';
import { asPartner, valuesOf } from './columns';
import { bindSelection, mappings } from './query/selection';
import { warnOfCaseIn } from './letter-case';
import { aliased, from, rowScope, siteIn, stepType } from './step';

export const lookup = stepType({
  name: 'lookup',
  icon: 'search',
  help: 'Finds at most one row of another step for each row, and adds columns from it. It never multiplies rows.',
  keys: {
    from,
    reference: required(link, 'The step to look in.'),
    as: optional(name, 'Another name for the reference, to qualify its columns with.'),
    on: required(expression, 'The condition that a reference row has to meet.'),
    add: defaulted(mappings, [], 'Columns to add to those of `from`, or to replace them with. They see both rows.'),
    pick: defaulted(
      listOf(ordering),
      [],
      'Of several matching rows, the first by this order counts. Without it, several are an error.',
    ),
    on_miss: defaulted(
      choice('keep', 'drop', 'fail', 'reject'),
      'keep',
      "What a row without a match does: go on with NULL for the reference's columns, end here, stop the dataflow, or go to the output `missed`.",
    ),
  },
  bind(options, step) {
    const input = step.input(options.from);
    const reference = aliased(asPartner(options.reference, step), options.as, step);
    if (sameName(input.name, reference.name)) {
      step.report(
        'duplicate-name',
        options.reference.span,
        `Both inputs are called '${input.name}'. Give the reference another name with 'as'.`,
      );
    }
    const scope = { ...step.scope, inputs: [input, reference] };
    const on = bindCondition(options.on, scope);
    warnOfCaseIn(on, options.on.span, step.report);
    const pick = options.pick.map((key) => ({
      ...key,
      value: bindExpression(key.expression, { ...scope, outputs: reference.columns }),
    }));
    const site = siteIn(step, 'on', options.on.span);
    const pairing = unlessPaired(site, `the lookup in ${reference.name}`);
    const { relation, isFound, isAmbiguous } = lookUp(input.relation, reference.relation, on, pick, pairing);

    const row = listed(valuesOf(columnsIn(on).filter((column) => input.columns.includes(column))));
    const failIf = (problem: Scalar, rows: string, advice: string): Scalar =>
      choose(problem, raise(concat(`${rows} for (`, row, `). ${advice}`)), TRUE);
    const tests = [
      isAmbiguous && failIf(isAmbiguous, `${reference.name} has several rows`, "Say which one counts with 'pick'."),
      options.on_miss === 'fail' &&
        failIf(not(isFound), `${reference.name} has no row`, "Add it there, or choose another 'on_miss'."),
    ];
    const matched = tests.reduce((rows, test) => (test ? filter(rows, test, site) : rows), relation);
    const isKept = options.on_miss === 'keep' || options.on_miss === 'fail';
    const computation = new Computation(isKept ? matched : filter(matched, isFound, pairing), step.site);
    const both = rowScope(step, { ...input, relation: computation.rows }, reference);
    const written = bindSelection({ add: options.add, keySpans: {} }, input, both, step);
    const computed = computation.map(written);
    const missed = withRows(input, filter(matched, not(holds(isFound)), site));
    return {
      output: mapRows(withRows(input, computation.rows), computed, step.site, written),
      named: options.on_miss === 'reject' ? [{ name: 'missed', stream: missed, turnedAway: 'other' }] : [],
    };
  },
});
