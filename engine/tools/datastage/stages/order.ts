import { INT, VARCHAR } from '../../../algebra/types';
import type { Link, Stage } from '../design';
import { call, choose, column, isNull, number } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldOf, type Flow, type Rows } from '../flow';
import { entriesOf, property, type Entry } from '../properties';

/** DataStage takes NULL for the smallest value, unless it is told otherwise. Rowline puts it last. */
export function orderOf(keys: readonly Entry[], rows: Rows): string[] {
  if (keys.length === 0) refuse('It has no key.');
  return keys.flatMap(({ value, under }) => {
    const [term, options] = [column(fieldOf(rows, value.trim())), [...under.values()]];
    const [isDescending, isLargest] = [options.includes('desc'), options.includes('last')];
    const own = (options.includes('ci') ? call('upper', VARCHAR, term) : term).text + (isDescending ? ' desc' : '');
    return term.isNullable && isDescending === isLargest
      ? [choose(isNull(term), number(0), number(1)).text, own]
      : [own];
  });
}

function distinct(
  keys: readonly Entry[],
  rows: Rows,
  keep: string | undefined,
): Readonly<Record<string, string | string[] | undefined>> {
  if (keys.some(({ under }) => [...under.values()].includes('ci')))
    refuse('It removes duplicates whatever their letter case. Add an upper-case key for that.');
  return {
    type: 'remove_duplicates',
    from: rows.link,
    keys: keys.map(({ value }) => fieldOf(rows, value.trim()).name),
    keep,
  };
}

/** A link may sort its rows on their way in, as in `tsort -key a -desc -key b`. */
export function sortOnLink(link: Link, flow: Flow, isOrderSeen: boolean): void {
  const keys = property(link.in, 'Sort')
    .split(/\s-key\s+/)
    .slice(1)
    .map((part): Entry => {
      const [value = '', ...options] = part.trim().split(/\s+-?/);
      return { value, under: new Map(options.map((each) => [each, each])) };
    });
  if (keys.length === 0) return;
  let rows = flow.input(link);
  if (isOrderSeen)
    rows = { ...rows, link: flow.addFor('Sorted', { type: 'sort', from: rows.link, order_by: orderOf(keys, rows) }) };
  if (/-unique/.test(property(link.in, 'SortAdv')))
    rows = { ...rows, link: flow.addFor('Unique', distinct(keys, rows, undefined)) };
  flow.give(link, rows);
}

export function sort({ block, inputs: [input], outputs }: Stage, flow: Flow): void {
  const [given, keys] = [flow.input(input), entriesOf(block, 'key')];
  if (property(block, 'flagCluster')) refuse('It marks where a cluster changes. Use is_group_changed.');
  const mark = property(block, 'flagKey') ? 'keyChange' : undefined;
  const columns = [...given.columns, ...(mark ? [{ name: mark, type: INT, isNullable: false }] : [])];
  let rows = {
    link: flow.add({ type: 'sort', from: given.link, order_by: orderOf(keys, given), key_change: mark }),
    columns,
  };
  if (property(block, 'unique')) rows = { ...rows, link: flow.addFor('Unique', distinct(keys, rows, undefined)) };
  flow.passOn(input as Link, outputs, rows, ({ derivation }) =>
    mark && /^KeyChange\(/i.test(derivation) ? column(fieldOf(rows, mark)) : undefined,
  );
}

export function removeDuplicates({ block, inputs: [input], outputs }: Stage, flow: Flow): void {
  const rows = flow.input(input);
  const link = flow.add(
    distinct(entriesOf(block, 'key'), rows, property(block, 'keep') === 'last' ? 'last' : undefined),
  );
  flow.passOn(input as Link, outputs, { ...rows, link });
}

export function peek({ block, inputs: [input], outputs }: Stage, flow: Flow): void {
  const rows = flow.input(input);
  if (property(block, 'dataset')) refuse('It writes what it sees to an output.');
  const count = property(block, 'nrecs');
  const link = flow.add({
    type: 'peek',
    from: rows.link,
    rows: /^\d+$/.test(count) && count !== '10' ? count : undefined,
  });
  flow.passOn(input as Link, outputs, { ...rows, link });
}
