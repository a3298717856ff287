import { freeName } from '../../../editor/changes';
import { keys } from '../../../editor/yaml-text';
import { findNamed, nameKey } from '../../../syntax/names';
import { isReference, type Stage } from '../design';
import { collection, said } from '../dsx';
import { conditionOf, expressionOf } from '../expressions';
import { all, blankOf, column, compare, converted, isNull, orElse, type Term } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldOf, qualifierOf, visibleAs, type Flow, type Mapped, type Rows, type Visible } from '../flow';
import { safeName } from '../project-files';
import { property } from '../properties';

const ON_MISS: Readonly<Record<string, string | undefined>> = {
  continue: undefined,
  drop: 'drop',
  fail: 'fail',
  reject: 'reject',
};

export interface LookedUp {
  readonly rows: Rows;
  readonly visible: readonly Visible[];
  /** The links with the rows that have found nothing. */
  readonly missed: readonly Rows[];
}

/** One step for each reference link, which adds the columns that the stage's expressions name. */
export function lookedUp(stage: Stage, flow: Flow): LookedUp {
  const primary = stage.inputs.find((link) => !isReference(link)) ?? refuse('It lacks an input.');
  let rows = flow.input(primary);
  const [visible, missed] = [[visibleAs(primary.name, rows)], [] as Rows[]];
  const blocks = [
    stage.block,
    ...stage.outputs.map(({ out }) => out),
    ...stage.inputs.filter(isReference).flatMap((link) => [link.in, link.out]),
  ];
  const texts = blocks
    .flatMap((block) => [block, ...collection(block, 'Columns'), ...collection(block, 'StageVars')])
    .flatMap((block) =>
      ['Derivation', 'Expression', 'Constraint', 'KeyExpression', 'Condition'].map((key) => nameKey(said(block, key))),
    );
  for (const link of stage.inputs.filter(isReference)) {
    const [reference, own] = [flow.input(link), qualifierOf(rows)];
    const alias = freeName(safeName(link.name), (name) => nameKey(name) === nameKey(own));
    const qualified = visible.map((each): Visible => ({
      ...each,
      columns: each.columns.map((one) => ({ ...one, text: `${column({ ...one, name: own }).text}.${one.text}` })),
    }));
    const keyed = link.columns.filter(({ block }) => said(block, 'KeyExpression'));
    const tests = keyed.map((each) =>
      compare(
        '=',
        column(fieldOf(reference, each.name), alias),
        expressionOf(said(each.block, 'KeyExpression'), flow.scope(qualified)),
      ),
    );
    if (tests.length === 0)
      refuse(`${link.name} has no key expression, as in a range lookup. Write its condition in a lookup step.`);
    const action =
      flow.context.design.kind === 'parallel' ? nameKey(said(link.in, 'LookupFail') || 'fail') : 'continue';
    const condition = said(link.in, 'Condition').trim();
    if (!Object.hasOwn(ON_MISS, action) || (condition && nameKey(said(link.in, 'ConditionNotMet')) !== action))
      refuse(`${link.name} treats a row that misses its condition in another way than one that finds nothing.`);
    const on = all('and', [...tests, ...(condition ? [conditionOf(condition, flow.scope(qualified))] : [])]).text;

    const isNamed = (name: string): boolean =>
      texts.some((text) =>
        new RegExp(`(?<![\\w.])${nameKey(`${link.name}.${name}`).replace(/\W/g, '\\$&')}(?!\\w)`).test(text),
      );
    const key = column(fieldOf(reference, keyed[0]?.name ?? ''), alias);
    const offered: Mapped[] = [
      ...reference.columns.map((each) => ({
        name: each.name,
        ...(action === 'continue' ? unmatched(column(each, alias), flow) : column(each, alias)),
      })),
      { name: 'NOTFOUND', ...isNull(key) },
    ];
    const added: Mapped[] = [];
    const taken = offered
      .filter(({ name }) => isNamed(name))
      .map((each) => {
        const name = freeName(findNamed(rows.columns, each.name) ? `${alias}_${each.name}` : each.name, (one) =>
          findNamed([...rows.columns, ...added], one),
        );
        added.push({ ...each, name });
        return { name: each.name, ...column({ ...each, name }) };
      });
    const add = added.length > 0 ? new Map(added.map(({ name, text }) => [name, text])) : undefined;
    const name = stage.type === 'PxLookup' && stage.inputs.length === 2 ? stage.name : `${stage.name}_${link.name}`;
    const isMultiple = property(link.in, 'allow_dups') !== '';
    if (isMultiple && action !== 'continue' && action !== 'drop')
      refuse(`${link.name} may give several rows, and one that finds none is not just dropped or kept.`);
    const step = isMultiple
      ? flow.add(
          {
            type: 'query',
            from: rows.link,
            join: [keys({ [action === 'drop' ? 'inner' : 'left']: reference.link, as: alias, on })],
            add,
          },
          name,
        )
      : flow.add(
          { type: 'lookup', from: rows.link, reference: reference.link, as: alias, on, add, on_miss: ON_MISS[action] },
          name,
        );
    if (action === 'reject') missed.push({ ...rows, link: `${step}.missed` });
    rows = { link: step, columns: [...rows.columns, ...added] };
    visible.push({ link: link.name, columns: taken });
  }
  return { rows, visible, missed };
}

/** A column of the side that may have no row. In a parallel job, one that cannot be NULL is 0 or empty there. */
export function unmatched(term: Term, { context }: Flow): Term {
  const nullable = { ...term, isNullable: true };
  const blank = blankOf(term.type);
  return term.isNullable || blank.isNullable || context.design.kind !== 'parallel'
    ? nullable
    : orElse(nullable, converted(blank, term.type));
}

export function lookup(stage: Stage, flow: Flow): void {
  const { rows, visible, missed } = lookedUp(stage, flow);
  const [output, rejected] = stage.outputs;
  if (!output) refuse('It has no output.');
  flow.mapOnto(output, rows, flow.mapped(output, visible));
  const [first] = visible;
  if (!rejected || !first) return;
  if (missed.length === 0) refuse('It has a reject link, and no lookup rejects.');
  const names = first.columns.map(({ text }) => text);
  const links = missed.map(({ link, columns }) =>
    columns.length === names.length ? link : flow.addFor('Missed', { type: 'query', from: link, select: names }),
  );
  flow.give(rejected, {
    link: links.length > 1 ? flow.addFor(rejected.name, { type: 'merge', from: links }) : (links[0] ?? ''),
    columns: first.columns,
  });
}
