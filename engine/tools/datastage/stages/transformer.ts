import { VARCHAR, BIGINT, BOOLEAN, typeName } from '../../../algebra/types';
import { keys, type Yaml } from '../../../editor/yaml-text';
import { findNamed, nameKey } from '../../../syntax/names';
import { columnOf, isReject, type Link, type Stage } from '../design';
import { collection, said } from '../dsx';
import { conditionOf, expressionOf } from '../expressions';
import { all, blankOf, call, choose, column, compare, constant, converted, type Term } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldOf, fieldsOf, selectionOf, visibleAs, type Flow, type Mapped, type Rows, type Step } from '../flow';
import { Names } from '../project-files';
import { entriesOf, listed, property } from '../properties';
import { lookedUp } from './lookups';

const ROW_NUMBER = call('gen_row_num', BIGINT);

interface Output {
  readonly link: Link;
  readonly mapped: readonly Mapped[];
  readonly where?: Term;
  readonly isOtherwise?: boolean;
}

/** As a transformer, or as a query where that says the same. Gives the step's name. */
function routed(rows: Rows, outputs: readonly Output[], flow: Flow, more: Step = {}, isPlain = true): string {
  const [only, other] = outputs;
  if (only && !other && isPlain && !only.isOtherwise) {
    const name = flow.add({
      type: 'query',
      from: rows.link,
      where: only.where?.text,
      ...selectionOf(only.mapped, rows.columns),
      ...more,
    });
    flow.give(only.link, { link: name, columns: fieldsOf(only.mapped) });
    return name;
  }
  const names = new Names();
  names.free('rejects');
  const named = outputs.map((each) => ({ ...each, name: names.free(each.link.name) }));
  const written = named.map(
    ({ name, where, isOtherwise, mapped }) =>
      [
        name,
        keys({ otherwise: isOtherwise ? 'true' : undefined, where: where?.text, ...selectionOf(mapped, rows.columns) }),
      ] as const,
  );
  const step = flow.add({ type: 'transformer', from: rows.link, ...more, outputs: new Map(written) });
  for (const { link, name, mapped } of named) flow.give(link, { link: `${step}.${name}`, columns: fieldsOf(mapped) });
  return step;
}

export function transformer(stage: Stage, flow: Flow): void {
  const { block, outputs } = stage;
  if (collection(block, 'LoopVars').length > 0 || property(block, 'LoopCondition'))
    refuse('It has a loop. Join its rows to a row_generation, or use unnest.');
  if (outputs.some(({ out }) => Number(said(out, 'RowLimit')) > 0))
    refuse('It aborts after a number of rows. Write that as an audit rule.');
  if (property(block, 'OldNullHandling') === '1')
    flow.check('With its legacy handling of NULL, a row was dropped where an expression met one. Now it gets NULL.');
  const { rows, visible } = lookedUp(stage, flow);
  const variables = collection(block, 'StageVars').map((each) => ({
    ...columnOf(each),
    variable: `$${flow.context.parameters.names.free(said(each, 'Name'))}`,
  }));
  const rejected = outputs.find(isReject);
  const plain = outputs.filter((link) => link !== rejected);
  const used = new Set<string>();
  const more = (name: string): Term | undefined => {
    const found = findNamed(variables, name);
    if (found) return { text: found.variable, type: found.type, isNullable: true };
    return /^@(in|out)rownum$/i.test(name) ? (used.add(nameKey(name)), ROW_NUMBER) : undefined;
  };
  const scope = flow.scope(visible, more);
  const declared = variables.map(({ variable, type, block: own }): [string, Yaml] => {
    const [initial, value] = [said(own, 'InitialValue').trim(), said(own, 'Expression').trim()];
    const first = initial ? expressionOf(initial, scope, type) : blankOf(type);
    return [
      variable,
      keys({
        type: typeName(type),
        initial: first.text === 'null' ? undefined : first.text,
        value: value ? expressionOf(value, { ...scope, target: type }, type).text : variable,
      }),
    ];
  });
  const routes = plain.map((link): Output => {
    const constraint = said(link.out, 'Constraint').trim();
    return {
      link,
      mapped: flow.mapped(link, visible, more),
      where: constraint ? conditionOf(constraint, scope) : undefined,
      isOtherwise: said(link.out, 'Reject') === '1',
    };
  });
  // A query's row functions count the rows that it gives, and a transformer's those that it gets.
  const isFiltered = routes.some(({ where, isOtherwise }) => where ?? isOtherwise);
  const isPlain =
    declared.length === 0 &&
    !(used.has('@inrownum') && isFiltered) &&
    !routes.some(({ where }) => where?.text.includes(ROW_NUMBER.text));
  if (used.has('@outrownum') && isFiltered && !(isPlain && routes.length === 1))
    refuse('@OUTROWNUM counts the rows of one of its outputs. Use gen_row_num in a query after it.');
  if (used.size > 0 && scope.isParallel) flow.check('Its row numbers are those of a job on one node.');
  const step = routed(
    rows,
    routes,
    flow,
    { variables: declared.length > 0 ? new Map(declared) : undefined, on_error: rejected && 'reject' },
    isPlain,
  );
  const [primary] = visible;
  if (rejected && primary)
    flow.mapOnto(rejected, { link: `${step}.rejects`, columns: [] }, flow.mapped(rejected, [primary]));
}

export function copy({ inputs: [input], outputs }: Stage, flow: Flow): void {
  const rows = flow.input(input);
  if (outputs.length === 0) flow.add({ type: 'peek', from: rows.link, rows: '0' });
  else
    routed(
      rows,
      outputs.map((link) => ({ link, mapped: flow.mapped(link, [visibleAs(input?.name ?? '', rows)]) })),
      flow,
    );
}

/** `conditions` have the numbers of their outputs. The last output gets the other rows if `hasRest`. */
function split(
  { inputs: [input], outputs }: Stage,
  conditions: readonly (readonly [Term, number])[],
  hasRest: boolean,
  flow: Flow,
  otherwise?: Term,
): void {
  const rows = flow.input(input);
  const routes = outputs.map((link, at): Output => {
    const own = conditions.flatMap(([condition, to]) => (to === at ? condition : []));
    const isOtherwise = hasRest && at === outputs.length - 1;
    if (own.length === 0 && !isOtherwise) refuse(`No condition leads to ${link.name}.`);
    const where = isOtherwise ? undefined : all('or', [...own, ...(otherwise && at === 0 ? [otherwise] : [])]);
    return { link, where, isOtherwise, mapped: flow.mapped(link, [visibleAs(input?.name ?? '', rows)]) };
  });
  routed(rows, routes, flow);
}

const FALSE: Term = { text: 'false', type: BOOLEAN, isNullable: false };

export function filter(stage: Stage, flow: Flow): void {
  const {
    block,
    inputs: [input],
  } = stage;
  const scope = flow.scope([visibleAs(input?.name ?? '', flow.input(input))], undefined, 'filter');
  const clauses = entriesOf(block, 'where').map(({ value, under }, at) => {
    // In a clause, a parameter stands for its text, also inside quotes.
    const written = value.replace(/(["']?)#([^#\s]+)#\1/g, '$2');
    if (/#[^#\s]+#/.test(written)) refuse('A parameter is part of a text in its where clause.');
    return [conditionOf(written, scope), Number(under.get('target') ?? at)] as const;
  });
  if (clauses.some(([{ isNullable }]) => isNullable))
    flow.check('A comparison with NULL is not true, where the stage took NULL for the smallest or largest value.');
  const isOnce = property(block, 'first') !== '';
  const conditions = clauses.map(
    ([own, to], at) =>
      [
        isOnce && at > 0
          ? choose(
              all(
                'or',
                clauses.slice(0, at).map(([earlier]) => earlier),
              ),
              FALSE,
              own,
            )
          : own,
        to,
      ] as const,
  );
  split(stage, conditions, property(block, 'reject') !== '', flow);
}

export function switchStage(stage: Stage, flow: Flow): void {
  const {
    block,
    inputs: [input],
  } = stage;
  if (/auto|hash/i.test(property(block, 'selection')))
    refuse('It spreads its rows by a hash, or as their values come.');
  const selector = column(fieldOf(flow.input(input), property(block, 'key')));
  const equal = (value: string): Term =>
    compare(
      '=',
      selector,
      converted(flow.context.parameters.expanded(value.replace(/^(["'])(.*)\1$/, '$2')), selector.type),
    );
  const cases = listed(block, 'case').map((written, at) => {
    const [, value = written, to = at] = /^(.*?)\s*=\s*(\d+)$/s.exec(written) ?? [];
    return [equal(value), Number(to)] as const;
  });
  const [missing, discarded] = [property(block, 'ifNotFound') || 'fail', listed(block, 'discard').map(equal)];
  if (missing === 'allow' && discarded.length > 0) refuse('It discards some values, and rejects the unknown ones.');
  const failure = compare(
    '=',
    call('raise_exception', VARCHAR, constant(`${stage.name} has no case for a row.`)),
    constant(''),
  );
  const known = all('or', [...cases.map(([test]) => test), ...discarded]);
  split(stage, cases, missing === 'allow', flow, missing === 'fail' ? choose(known, FALSE, failure) : undefined);
}
