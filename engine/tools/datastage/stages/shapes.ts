import { BIGINT, DOUBLE, isNumber } from '../../../algebra/types';
import { keys } from '../../../editor/yaml-text';
import { findNamed, nameKey, namesOf } from '../../../syntax/names';
import type { Column, Stage } from '../design';
import { said } from '../dsx';
import { expressionOf, marked, stored } from '../expressions';
import { asNumber, call, column, converted, infix, number, orElse, RANKS, WIDE, type Term } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldOf, fieldsOf, selectionOf, visibleAs, type Flow, type Mapped } from '../flow';
import { entriesOf, listed, property } from '../properties';

const ALL_ROWS: Term = { text: 'count(*)', type: BIGINT, isNullable: false };

/** By their names as options and in derivations. */
const AGGREGATES: Readonly<Record<string, (value: Term) => Term>> = {
  sum: (value) => call('sum', value.type.kind === 'double' ? DOUBLE : WIDE, asNumber(value)),
  min: (value) => call('min', value.type, value),
  max: (value) => call('max', value.type, value),
  mean: (value) => call('avg', DOUBLE, converted(asNumber(value), DOUBLE)),
  avg: (value) => call('avg', DOUBLE, converted(asNumber(value), DOUBLE)),
  count: (value) => ({ ...call('count', BIGINT, value), isNullable: false }),
  missing: (value) => ({ ...infix('-', RANKS.sum, BIGINT, ALL_ROWS, call('count', BIGINT, value)), isNullable: false }),
  range: (value) =>
    infix(
      '-',
      RANKS.sum,
      value.type.kind === 'double' ? DOUBLE : WIDE,
      call('max', value.type, asNumber(value)),
      call('min', value.type, asNumber(value)),
    ),
  std: (value) => call('stddev', DOUBLE, asNumber(value)),
  var: (value) => call('variance', DOUBLE, asNumber(value)),
};

export function aggregator({ block, inputs: [input], outputs: [output] }: Stage, flow: Flow): void {
  const rows = flow.input(input);
  if (!output) refuse('It has no output.');
  if (entriesOf(block, 'key').some(({ under }) => [...under.values()].includes('ci')))
    refuse('It groups whatever the letter case.');
  const bare = (written: string): string => written.trim().replace(/^[^.]*\./, '');
  const grouped = output.columns
    .filter((each) => said(each.block, 'Group') === '1')
    .map(({ derivation }) => bare(derivation));
  const key = [...new Set([...listed(block, 'key'), ...grouped])].map((name) => fieldOf(rows, name));
  const scope = flow.scope([]);
  const termOf = ({ name, derivation }: Column): Term => {
    const [, called, argument = ''] = /^(\w+)\s*\((.*)\)$/.exec(derivation) ?? [];
    if (called === undefined)
      return column(findNamed(key, bare(derivation || name)) ?? refuse('It is no key, and no calculation.'));
    if (nameKey(called) === 'reccount') return ALL_ROWS;
    const options = entriesOf(block, 'reduce').flatMap(({ value, under }) =>
      nameKey(value.trim()) === nameKey(bare(argument)) ? [...under] : [],
    );
    const kind = [nameKey(called), ...options.flatMap(([option, to]) => (to === name ? option : []))].find((each) =>
      Object.hasOwn(AGGREGATES, each),
    );
    const term = (AGGREGATES[kind ?? ''] ?? refuse(`${called} has no translation.`))(
      column(fieldOf(rows, bare(argument))),
    );
    // A group of nothing but NULL gives 0, unless the stage allows NULL.
    return scope.isParallel && property(block, 'nul_res') === '' && isNumber(term.type)
      ? orElse(term, number(0))
      : term;
  };
  const mapped = output.columns.map((each): Mapped => ({
    name: each.name,
    ...marked(each.derivation || each.name, () => stored(termOf(each), each.type, scope), each.type),
  }));
  const link = flow.add({
    type: 'query',
    from: rows.link,
    group_by: key.length > 0 ? key.map((each) => column(each).text) : undefined,
    ...selectionOf(mapped),
  });
  flow.give(output, { link, columns: fieldsOf(mapped) });
}

/** Columns become rows where a derivation lists several. */
export function pivot({ inputs: [input], outputs: [output] }: Stage, flow: Flow): void {
  const rows = flow.input(input);
  const listOf = ({ derivation }: Column): string[] =>
    derivation.split(',').map((each) => each.trim().replace(/^[^.]*\./, ''));
  const turned = output?.columns.filter((each) => listOf(each).length > 1) ?? [];
  if (!output || turned.length === 0)
    refuse(
      'Only a horizontal pivot is translated. For a vertical one, number the rows of each key and use reverse_pivot.',
    );
  const kept = rows.columns.filter(({ name }) =>
    output.columns.some(
      (each) =>
        !turned.includes(each) && nameKey(each.derivation ? (listOf(each)[0] ?? '') : each.name) === nameKey(name),
    ),
  );
  const sets = turned.map((each) =>
    keys({
      columns: listOf(each).map((name) => fieldOf(rows, name).name),
      header_column: `${each.name}_header`,
      value_column: each.name,
    }),
  );
  const link = flow.add({
    type: 'pivot',
    from: rows.link,
    keep: kept.length > 0 ? namesOf(kept) : undefined,
    sequence_column: 'pivot_number',
    sets,
  });
  const pivoted = { link, columns: [...kept, { name: 'pivot_number', type: BIGINT, isNullable: false }] };
  const derive = (each: Column): Term | undefined =>
    turned.includes(each)
      ? column({ ...fieldOf(rows, listOf(each)[0] ?? ''), name: each.name, isNullable: true })
      : /^pivot_?index/i.test(each.derivation || each.name) && !findNamed(kept, each.name)
        ? infix('-', RANKS.sum, BIGINT, column(fieldOf(pivoted, 'pivot_number')), number(1))
        : undefined;
  flow.mapOnto(
    output,
    { link, columns: [] },
    flow.mapped(output, [visibleAs(input?.name ?? '', { columns: kept })], undefined, derive),
  );
}

/** Its conversions as the Transformer's functions, with `@x` and `@y` for the arguments, and `@1` and `@2` for what is in square brackets. */
const CONVERSIONS: readonly (readonly [RegExp, string])[] = [
  [/^handle_null$/, 'NullToValue(@x, @y)'],
  [/^make_null$/, 'If @x = @y Then SetNull() Else @x'],
  [/^u?null$/, 'IsNull(@x)'],
  [/^notnull$/, 'IsNotNull(@x)'],
  [/^u?(string_)?substring$/, '@x[@1 + 1, @2]'],
  [/^u?string_length$/, 'Len(@x)'],
  [/^uppercase_u?string$/, 'UpCase(@x)'],
  [/^lowercase_u?string$/, 'DownCase(@x)'],
  [/^date_from_u?string$/, 'StringToDate(@x, "@1")'],
  [/^timestamp_from_u?string$/, 'StringToTimestamp(@x, "@1")'],
  [/^time_from_u?string$/, 'StringToTime(@x, "@1")'],
  [/^u?string_from_date$/, 'DateToString(@x, "@1")'],
  [/^u?string_from_timestamp$/, 'TimestampToString(@x, "@1")'],
  [/^u?string_from_time$/, 'TimeToString(@x, "@1")'],
  [/^date_from_timestamp$/, 'TimestampToDate(@x)'],
  [/^year_from_date$/, 'YearFromDate(@x)'],
  [/^month_from_date$/, 'MonthFromDate(@x)'],
  [/^decimal_from_(u?string|decimal|dfloat)$/, 'DecimalToDecimal(@x, "@1")'],
  [/^u?int\d+_from_decimal$/, 'DecimalToDecimal(@x, "@1")'],
  [/^dfloat_from_decimal$/, '@x'],
];

export function modify({ block, inputs: [input], outputs: [output] }: Stage, flow: Flow): void {
  const rows = flow.input(input);
  if (!output) refuse('It has no output.');
  const derivations = new Map<string, string>();
  for (const specification of listed(block, 'modifyspec')
    .flatMap((each) => each.split(/;|\n/))
    .filter((each) => each.trim())) {
    if (
      /^\s*(keep|drop|nowarn)\b/i.test(specification) &&
      output.columns.length > 0 &&
      property(output.out, 'RTColumnProp') !== '1'
    )
      continue;
    const [, name = '', called, options = '', args, plain] =
      /^\s*(\w+)\s*(?::[^=]*?(?:\[[^\]]*\])?\s*)?=\s*(?:(\w+)\s*(?:\[(.*)\])?\s*\((.*)\)|(\w+))\s*$/.exec(
        specification,
      ) ?? refuse(`Its specification '${specification.trim()}' has no translation.`);
    const [, from = '', second = ''] = /^\s*(\w+)\s*(?:,(.*))?$/.exec(args ?? plain ?? '') ?? [];
    const template =
      called === undefined ? '@x' : (CONVERSIONS.find(([pattern]) => pattern.test(called))?.[1] ?? `${called}(@x)`);
    const [first = '', other = ''] = template.includes('@2')
      ? options.split(',')
      : [options.replace(/^(["'])(.*)\1$/, '$2')];
    const values: Readonly<Record<string, string>> = {
      '@x': `${input?.name}.${from}`,
      '@y': second,
      '@1': first,
      '@2': other,
    };
    derivations.set(
      nameKey(name),
      template.replace(first === '' ? ', "@1"' : /$^/, '').replace(/@[xy12]/g, (mark) => values[mark] ?? ''),
    );
  }
  const visible = [visibleAs(input?.name ?? '', rows)];
  const derive = ({ name, type }: Column): Term | undefined => {
    const written = derivations.get(nameKey(name));
    return written === undefined ? undefined : expressionOf(written, { ...flow.scope(visible), target: type });
  };
  flow.mapOnto(output, rows, flow.mapped(output, visible, undefined, derive), said(block, 'Name'));
}
