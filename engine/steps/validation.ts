import { and, call, choose, concat, FALSE, holds, not, onlyIf, or, same, text, TRUE } from '../algebra/build';
import type { Column } from '../algebra/column';
import { copied, ending, filter, mapping, project, type Mapping, type Relation } from '../algebra/relation';
import { columnsIn, columnValue, INVALID, literal, type Scalar } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import { bindCondition, bindStored } from '../expressions/bind';
import { prefixed } from '../expressions/declarations';
import { Computation } from '../idioms/computation';
import { numbered } from '../idioms/ordering';
import { repeated, valueAt } from '../idioms/repeat';
import { mapRows, streamOf, withRows, type Stream } from '../idioms/stream';
import type { Span } from '../syntax/place';
import { defaulted, mapOf, optional, record, required, type Values } from '../syntax/schema';
import { choice, description, expression, flag, name } from '../syntax/values';
import { columnOf, distinctly } from './columns';
import { from, refuseKeys, rowScope, siteIn, stepType, type Input, type Step } from './step';

const ruleKeys = {
  check: optional(expression, 'The condition that a good row meets.'),
  rule: optional(name, 'Instead of `check`: a rule file. A row that its filter leaves out passes.'),
  with: defaulted(prefixed('$', expression), [], "The values for that rule's parameters."),
  on_fail: defaulted(
    choice('fail', 'both', 'pass'),
    'fail',
    'Where a row that fails this rule goes. The strictest of its failed rules decides.',
  ),
  ignore_null: defaulted(flag, false, 'Whether a check that is NULL passes.'),
  substitute: defaulted(
    mapOf(expression),
    [],
    'New values for the columns of a row that fails this rule, in the output `pass` only.',
  ),
  description,
};

type RuleOptions = Values<typeof ruleKeys>;

interface Rule extends RuleOptions {
  readonly name: string;
  readonly isBroken: Scalar;
  readonly reads: readonly Column[];
}

export const validation = stepType({
  name: 'validation',
  icon: 'checklist',
  help:
    'Tries every rule on every row. The outputs are `pass`; `fail`, which adds `DI_ERRORACTION` (F or B), `DI_ERRORCOLUMNS` and ' +
    '`DI_ROWID`; and `violations`, with `DI_ROWID`, `DI_RULENAME` and `DI_COLUMNNAME` for each failed rule and column that it reads.',
  keys: { from, rules: required(mapOf(record(ruleKeys, [['check'], ['rule', 'with']])), 'The rules by name.') },
  bind(options, step) {
    const input = step.input(options.from);
    if (options.rules.length === 0)
      step.report('bad-value', options.keySpans.rules ?? step.site.span, 'A validation needs at least one rule.');
    const rowId = numbered(input.relation, step.site);
    const computation = new Computation(rowId.relation, step.site);
    const rules = options.rules.map(({ name, span, value: rule }): Rule => {
      if (rule.on_fail === 'fail')
        refuseKeys(rule, ['substitute'], 'changes rows in `pass`, so it needs `on_fail: both` or `pass`', step);
      const check = checkOf(rule, span, input, step);
      const isBroken = computation.hold(
        rule.ignore_null ? same(check, FALSE) : not(holds(check)),
        siteIn(step, `rule ${name}`, (rule.check ?? rule.rule)?.span ?? span),
      );
      return { name, isBroken, reads: columnsIn(check).filter((column) => input.columns.includes(column)), ...rule };
    });
    const judged = { ...withRows(input, computation.rows), name: input.name, entity: input.entity };
    return {
      validation: { step: step.link, rows: judged.relation, columns: input.columns, rules },
      named: [
        { name: 'pass', stream: passed(judged, rules, step) },
        {
          name: 'fail',
          stream: failed(judged, rules, rowId.value, step),
          turnedAway: rules.some(({ on_fail }) => on_fail === 'fail') ? 'other' : undefined,
        },
        { name: 'violations', stream: streamOf(violations(judged.relation, rules, rowId.value, step)) },
      ],
    };
  },
});

function checkOf(options: RuleOptions, span: Span, input: Input, step: Step): Scalar {
  const scope = rowScope(step, input);
  if (options.check) {
    refuseKeys(options, ['rule', 'with'], "cannot stand beside 'check'", step);
    return bindCondition(options.check, scope);
  }
  if (!options.rule)
    step.report('missing-key', span, "'check' is missing. Give a condition, or name a rule file with 'rule'.");
  const { filter: applies, expression: check = INVALID } =
    (options.rule && step.rule(options.rule, options.with, scope)) ?? {};
  return applies ? choose(holds(applies), check, TRUE) : check;
}

function breaks(rules: readonly Rule[], ...actions: Rule['on_fail'][]): Scalar {
  return or(...rules.filter((rule) => actions.includes(rule.on_fail)).map(({ isBroken }) => isBroken));
}

/** Where several failed rules substitute one column, the first does. */
function passed(input: Input, rules: readonly Rule[], step: Step): Stream {
  const substitutes = rules.flatMap(({ substitute, isBroken }) =>
    substitute.flatMap(({ name, span, value }) => {
      const column = columnOf(input, { value: name, span }, step);
      return column
        ? [{ column, isBroken, value: bindStored(value, column.type, `The column '${name}'`, rowScope(step, input)) }]
        : [];
    }),
  );
  const written = input.columns.map((column): Mapping => {
    const own = substitutes.filter((each) => each.column === column);
    const value = own.reduceRight(
      (rest, each) => choose(each.isBroken, each.value, rest),
      columnValue(column) as Scalar,
    );
    return mapping(column.name, value, column.origin);
  });
  const site = ending(step.site, () => {
    const names = rules.map(({ name, isBroken }) => onlyIf(isBroken, text(` It fails the rule ${name}.`)));
    return call('ltrim', VARCHAR, concat('', ...names), text(' '));
  });
  const computation = new Computation(filter(input.relation, not(breaks(rules, 'fail')), site), step.site);
  const computed = computation.map(written);
  const unchanged = written.map(({ column }, at) => ({ column, value: columnValue(input.columns[at] ?? column) }));
  return mapRows(withRows(input, computation.rows), computed, step.site, unchanged);
}

function failed(input: Input, rules: readonly Rule[], rowId: Scalar, step: Step): Stream {
  const names = input.columns.flatMap((column) => {
    const reading = rules.filter(({ reads }) => reads.includes(column));
    return reading.length > 0 ? [onlyIf(breaks(reading, 'fail', 'both', 'pass'), text(`:${column.name}`))] : [];
  });
  const mappings = [
    ...input.columns.map((column) => copied(column)),
    mapping(
      'DI_ERRORACTION',
      { ...choose(breaks(rules, 'fail'), text('F'), text('B')), type: { kind: 'varchar', length: 1 } },
      step.site,
    ),
    mapping('DI_ERRORCOLUMNS', call('ltrim', VARCHAR, concat('', ...names), text(':')), step.site),
    mapping('DI_ROWID', rowId, step.site),
  ];
  const rows = filter(input.relation, breaks(rules, 'fail', 'both'), step.site);
  return mapRows(withRows(input, rows), distinctly(mappings, step.site.span, step), step.site);
}

function violations(rows: Relation, rules: readonly Rule[], rowId: Scalar, { site }: Step): Relation {
  const pairs = rules.flatMap((rule) =>
    (rule.reads.length > 0 ? rule.reads : [undefined]).map((column) => ({ rule, column })),
  );
  const copies = repeated(filter(rows, breaks(rules, 'fail', 'both', 'pass'), site), pairs.length, site);
  const ofPair = (value: (pair: (typeof pairs)[number]) => Scalar): Scalar => valueAt(copies.value, pairs.map(value));
  const mappings = [
    mapping('DI_ROWID', rowId, site),
    mapping(
      'DI_RULENAME',
      ofPair(({ rule }) => text(rule.name)),
      site,
    ),
    mapping(
      'DI_COLUMNNAME',
      ofPair(({ column }) => literal(column?.name ?? null, VARCHAR)),
      site,
    ),
  ];
  return project(filter(copies.relation, and(ofPair(({ rule }) => rule.isBroken)), site), mappings, site);
}
