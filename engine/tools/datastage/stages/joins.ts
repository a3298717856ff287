import { INT, VARCHAR } from '../../../algebra/types';
import { keys, type Yaml } from '../../../editor/yaml-text';
import { findNamed, namesOf } from '../../../syntax/names';
import type { Column, Link, Stage } from '../design';
import { all, call, choose, column, compare, constant, isNull, number, type Term } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldOf, fieldsOf, qualifierOf, selectionOf, visibleAs, type Flow, type Rows, type Visible } from '../flow';
import { Names } from '../project-files';
import { entriesOf, listed, property, type Entry } from '../properties';
import { unmatched } from './lookups';
import { orderOf } from './order';

type Kind = 'inner' | 'left' | 'right' | 'full';
const KINDS: Readonly<Record<string, Kind>> = {
  innerjoin: 'inner',
  leftouterjoin: 'left',
  rightouterjoin: 'right',
  fullouterjoin: 'full',
};

interface Side {
  readonly link: Link;
  readonly rows: Rows;
  readonly alias: string;
}

function sidesOf({ inputs }: Stage, flow: Flow): [Side, ...Side[]] {
  const names = new Names();
  const [first, ...others] = inputs.map((link) => ({ link, rows: flow.input(link), alias: names.free(link.name) }));
  return first && others.length > 0 ? [first, ...others] : refuse('It needs two inputs.');
}

function aliasOf({ rows, alias }: Side): string | undefined {
  return alias === qualifierOf(rows) ? undefined : alias;
}

function keyOf({ rows, alias }: Side, { value, under }: Entry): Term {
  const term = column(fieldOf(rows, value.trim()), alias);
  return [...under.values()].includes('ci') ? call('upper', VARCHAR, term) : term;
}

function joining(kind: Kind, first: Side, other: Side, key: readonly Entry[], flow: Flow): Yaml {
  if (key.length === 0) refuse('It has no key.');
  if (key.some((each) => keyOf(first, each).isNullable && keyOf(other, each).isNullable))
    flow.check('Its key may be NULL on both sides. Such rows do not match here.');
  return keys({
    [kind]: other.rows.link,
    as: aliasOf(other),
    on: all(
      'and',
      key.map((each) => compare('=', keyOf(other, each), keyOf(first, each))),
    ).text,
  });
}

function joined(stage: Stage, kind: Kind, flow: Flow): void {
  const [sides, key, [output]] = [sidesOf(stage, flow), entriesOf(stage.block, 'key'), stage.outputs];
  const [first, ...others] = sides;
  if (!output) refuse('It has no output.');
  if (others.length > 1 && (kind === 'right' || kind === 'full')) refuse(`It is a ${kind} join of over two inputs.`);
  const isKey = (name: string): boolean => key.some(({ value }) => findNamed([{ name }], value.trim()));
  const visible = sides.map(({ link, rows, alias }, at): Visible => {
    const isOptional = kind === 'full' || (kind === 'left' && at > 0) || (kind === 'right' && at === 0);
    const kept = kind === 'right' ? (others[0] ?? first) : first;
    const termOf = (each: Rows['columns'][number]): Term =>
      !isOptional
        ? column(each, alias)
        : kind !== 'full' && isKey(each.name)
          ? column(fieldOf(kept.rows, each.name), kept.alias)
          : unmatched(column(each, alias), flow);
    return { link: link.name, columns: rows.columns.map((each) => ({ name: each.name, ...termOf(each) })) };
  });
  // A full join has each key twice, as leftRec_key and rightRec_key.
  const sided = (name: string): Term | undefined => {
    const [, side, own = ''] = /^(left|right)Rec_(.+)$/i.exec(name.replace(/^[^.]*\./, '')) ?? [];
    return side === undefined
      ? undefined
      : findNamed(visible[side.toLowerCase() === 'left' ? 0 : 1]?.columns ?? [], own);
  };
  const mapped = flow.mapped(output, visible, sided, ({ name, derivation }) =>
    derivation === '' ? sided(name) : undefined,
  );
  const link = flow.add({
    type: 'query',
    from: first.rows.link,
    as: aliasOf(first),
    join: others.map((each) => joining(kind, first, each, key, flow)),
    ...selectionOf(mapped),
  });
  flow.give(output, { link, columns: fieldsOf(mapped) });
}

export function join(stage: Stage, flow: Flow): void {
  joined(
    stage,
    KINDS[property(stage.block, 'operator') || 'innerjoin'] ?? refuse('Its kind of join is not known.'),
    flow,
  );
}

/** Each update link may have a reject link, for its rows without a master. */
export function merge(stage: Stage, flow: Flow): void {
  const { block, outputs } = stage;
  joined(stage, property(block, 'dropBadMasters\\keepBadMasters') === 'dropBadMasters' ? 'inner' : 'left', flow);
  flow.check('It is a join now. An update row is used for every master that has its key, and not just the first.');
  const [[master, ...updates], key] = [sidesOf(stage, flow), entriesOf(block, 'key')];
  for (const [at, link] of outputs.slice(1).entries()) {
    const update = updates[at] ?? refuse('It has more reject links than updates.');
    const where = isNull(keyOf(master, key[0] as Entry)).text;
    const step = flow.addFor(link.name, {
      type: 'query',
      from: update.rows.link,
      as: aliasOf(update),
      join: [joining('left', update, master, key, flow)],
      where,
    });
    flow.give(link, { link: step, columns: update.rows.columns });
  }
}

export function funnel({ block, inputs, outputs: [output] }: Stage, flow: Flow): void {
  if (!output) refuse('It has no output.');
  const parts = inputs.map((link) => {
    const rows = flow.input(link);
    const mapped = flow.mapped(output, [
      visibleAs(link.name, rows),
      ...inputs.map(({ name }) => visibleAs(name, rows)),
    ]);
    const isSame = mapped.length === rows.columns.length && mapped.every((each) => each.text === column(each).text);
    return {
      mapped,
      link: isSame
        ? rows.link
        : flow.addFor(link.name, { type: 'query', from: rows.link, ...selectionOf(mapped, rows.columns) }),
    };
  });
  const columns = fieldsOf(parts[0]?.mapped ?? []).map((each, at) => ({
    ...each,
    isNullable: parts.some(({ mapped }) => mapped[at]?.isNullable),
  }));
  const rows = { link: flow.add({ type: 'merge', from: parts.map(({ link }) => link) }), columns };
  const how = property(block, 'operator');
  if (how === 'sequence') flow.check("Its inputs' rows come in no particular order.");
  flow.give(
    output,
    how === 'sortfunnel'
      ? {
          ...rows,
          link: flow.addFor('Sorted', {
            type: 'sort',
            from: rows.link,
            order_by: orderOf(entriesOf(block, 'key'), rows),
          }),
        }
      : rows,
  );
}

const CHANGES = [
  ['Insert', 'insert', 1],
  ['Delete', 'delete', 2],
  ['Edit', 'update', 3],
] as const;

export function changeCapture(stage: Stage, flow: Flow): void {
  const {
    block,
    outputs: [output],
  } = stage;
  const [before, after = before] = sidesOf(stage, flow);
  if (!output) refuse('It has no output.');
  const selection = property(block, 'selection');
  if (
    [...entriesOf(block, 'key'), ...entriesOf(block, 'value')].some(({ under }) => [...under.values()].includes('ci'))
  )
    refuse('It ignores letter case.');
  const shared = namesOf(after.rows.columns).filter((name) => findNamed(before.rows.columns, name));
  const key = selection === 'allkeys' ? shared : listed(block, 'key');
  const excluded = [...key, ...listed(block, 'excludeValue')];
  const values = /^all/.test(selection) ? shared.filter((name) => !excluded.includes(name)) : listed(block, 'value');
  if (key.length === 0) refuse('It has no key.');
  const isKept = (kind: string): boolean =>
    (property(block, `keep${kind}\\drop${kind}`) || (kind === 'Copy' ? 'drop' : 'keep')).startsWith('keep');
  const codeOf = (kind: string, usual: number): Term => number(property(block, `${kind.toLowerCase()}Code`) || usual);
  const code = property(block, 'codeField') || 'change_code';

  const changes = flow.add({
    type: 'change_capture',
    before: before.rows.link,
    after: after.rows.link,
    keys: key,
    compare: values.length > 0 ? values : key,
  });
  const operation = call('row_operation', VARCHAR);
  const coded = choose(
    ...CHANGES.flatMap(([kind, name, usual]) => [
      compare('=', operation, constant(name)),
      codeOf(kind, usual),
    ]).toSpliced(-2, 1),
  );
  const withCode = flow.addFor('Coded', { type: 'query', from: changes, add: keys({ [code]: coded.text }) });
  const plain = (what: string, keeps: (kind: string) => boolean): string =>
    flow.addFor(what, {
      type: 'map_operation',
      from: withCode,
      map: new Map(CHANGES.map(([kind, name]) => [name, keeps(kind) ? 'normal' : 'discard'])),
    });
  let link = plain('Kept', isKept);
  if (isKept('Copy')) {
    const changed = {
      ...after,
      rows: { ...after.rows, link: plain('All', () => true) },
      alias: `${after.alias}_Changed`,
    };
    const join = [
      joining(
        'left',
        after,
        changed,
        key.map((value) => ({ value, under: new Map() })),
        flow,
      ),
    ];
    const where = isNull(column({ name: code, type: INT, isNullable: true }, changed.alias)).text;
    link = flow.addFor('With_Copies', {
      type: 'merge',
      from: [
        link,
        flow.addFor('Copies', {
          type: 'query',
          from: after.rows.link,
          as: aliasOf(after),
          join,
          where,
          add: keys({ [code]: codeOf('Copy', 0).text }),
        }),
      ],
    });
  }
  const rows = { link, columns: [...after.rows.columns, { name: code, type: INT, isNullable: false }] };
  const isCode = ({ derivation }: Column): boolean => /^ChangeCode\(/i.test(derivation);
  flow.mapOnto(
    output,
    rows,
    flow.mapped(
      output,
      [after, before].map((side) => visibleAs(side.link.name, rows)),
      undefined,
      (each) => (isCode(each) ? column(fieldOf(rows, code)) : undefined),
    ),
  );
}
