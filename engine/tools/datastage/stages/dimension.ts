import { hasDate } from '../../../algebra/types';
import { keys } from '../../../editor/yaml-text';
import { findNamed, namesOf } from '../../../syntax/names';
import { isReference, type Column, type Stage } from '../design';
import { said } from '../dsx';
import { expressionOf } from '../expressions';
import { all, column, compare, orElse, type Term } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldsOf, qualifierOf, selectionOf, visibleAs, type Flow, type Mapped } from '../flow';
import { tableOf } from './databases';

/** By `SCDPurpose`, from 1. */
const PURPOSES = ['surrogate', 'business', 'type 1', 'type 2', 'flag', 'from', 'to', 'chain'] as const;

/** The Slowly Changing Dimension stage: it updates the dimension, and gives each row its key. */
export function dimension({ inputs, outputs }: Stage, flow: Flow): void {
  const [input, reference] = [inputs.find((link) => !isReference(link)), inputs.find(isReference)];
  const update = outputs.find(
    ({ to, columns }) =>
      to?.type.includes('Connector') && columns.some(({ block }) => Number(said(block, 'SCDPurpose')) > 0),
  );
  if (!input || !reference || !update?.to) refuse("Its dimension's link does not lead straight to a connector.");
  const withPurpose = (...wanted: (typeof PURPOSES)[number][]): Column[] =>
    update.columns.filter(({ block }) =>
      wanted.some((each) => each === PURPOSES[Number(said(block, 'SCDPurpose')) - 1]),
    );
  const [[surrogate], business, [flag], [from], [to]] = [
    withPurpose('surrogate'),
    withPurpose('business'),
    withPurpose('flag'),
    withPurpose('from'),
    withPurpose('to'),
  ];
  const keyed = reference.columns.filter(({ block }) => said(block, 'KeyExpression'));
  const isSound =
    keyed.length === business.length &&
    keyed.every(({ name }) => findNamed(business, name)) &&
    [from, to].every((each) => !each || hasDate(each.type));
  if (!surrogate || business.length === 0 || !isSound || withPurpose('chain').length > 0)
    refuse('The purposes of its columns are not understood. Use table_comparison and history_preserving.');

  const rows = flow.input(input);
  const scope = flow.scope([visibleAs(input.name, rows)]);
  const termOf = ({ derivation, type }: Column): Term => expressionOf(derivation, { ...scope, target: type }, type);
  const { name: table } = flow.context.files.table(tableOf(update.to, update, flow), update.columns, {
    isLoaded: true,
  });
  const attributes = withPurpose('business', 'type 1', 'type 2').map((each): Mapped => ({
    ...termOf(each),
    name: each.name,
  }));
  const members = flow.addFor('Members', {
    type: 'query',
    from: rows.link,
    ...selectionOf(attributes),
    distinct: 'true',
  });
  let changes = flow.addFor('Changes', {
    type: 'table_comparison',
    from: members,
    table,
    keys: namesOf(business),
    generated_key: surrogate.name,
  });
  const versioned = namesOf(withPurpose('type 2'));
  if (versioned.length > 0) {
    const constantOf = (written: string): string =>
      expressionOf(written, scope).value ?? refuse('The values of its current indicator are no constants.');
    const isOfRow = from?.derivation.toLowerCase().includes(`${input.name.toLowerCase()}.`);
    if (isOfRow) refuse('Its effective date comes from the rows. Use history_preserving, which takes that.');
    changes = flow.addFor('Versions', {
      ...{
        type: 'history_preserving',
        from: changes,
        compare: versioned,
        effective: from && termOf(from).text,
        valid_from: from?.name,
        valid_to: to?.name,
      },
      ...{ high_date: to && termOf(to).text, current_flag: flag?.name },
      flag_values:
        flag && [flag.derivation, said(flag.block, 'Expire') || said(flag.block, 'ExpireDerivation')].map(constantOf),
    });
    flow.check('A version ends when the next begins. Two different rows for one business key are an error.');
  }
  const numbered = flow.add({ type: 'key_generation', from: changes, table, column: surrogate.name });
  flow.check(`Its keys go on from the largest in ${table}.`);
  flow.give(update, { link: numbered, columns: fieldsOf(update.columns), changesBy: surrogate.name });

  const fresh = flow.addFor('New', {
    type: 'map_operation',
    from: numbered,
    map: keys({ insert: 'normal', update: 'discard', delete: 'discard' }),
  });
  let keyedRows = rows;
  for (const [link, name] of [
    [fresh, 'new_key'],
    [flow.input(reference).link, 'stored_key'],
  ] as const) {
    const own = flow.scope([visibleAs(input.name, rows, qualifierOf(keyedRows))]);
    const on = all(
      'and',
      keyed.map((each) =>
        compare('=', column(each, 'Member'), expressionOf(said(each.block, 'KeyExpression'), own, each.type)),
      ),
    ).text;
    const key = column(surrogate, 'Member').text;
    const step = flow.addFor(name, {
      type: 'lookup',
      from: keyedRows.link,
      reference: link,
      as: 'Member',
      on,
      pick: `${key} desc`,
      add: keys({ [name]: key }),
    });
    keyedRows = { link: step, columns: [...keyedRows.columns, { name, type: surrogate.type, isNullable: true }] };
  }
  const key = orElse(
    ...(['new_key', 'stored_key'].map((name) => column({ name, type: surrogate.type, isNullable: true })) as [
      Term,
      Term,
    ]),
  );
  const visible = [visibleAs(input.name, rows), { link: reference.name, columns: [{ ...key, name: surrogate.name }] }];
  for (const link of outputs.filter((each) => each !== update))
    flow.mapOnto(link, keyedRows, flow.mapped(link, visible));
}
