import { BIGINT, DATE, INT, isNumber, VARCHAR } from '../../../algebra/types';
import { findNamed, sameName } from '../../../syntax/names';
import type { Column, Link, Stage } from '../design';
import { said } from '../dsx';
import {
  asWhole,
  call,
  choose,
  column,
  compare,
  constant,
  converted,
  infix,
  number,
  RANKS,
  type Term,
} from '../expressions/terms';
import { refuse } from '../findings';
import { fieldsOf, selectionOf, visibleAs, type Flow, type Mapped } from '../flow';
import { optionsOf } from '../formats';
import { entriesOf, listed, property } from '../properties';
import { tableOf } from './databases';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

function plus(a: Term, b: Term): Term {
  return b.value === '0' ? a : infix('+', RANKS.sum, BIGINT, a, b);
}

function inTurn(position: Term, count: Term): Term {
  return infix('%', RANKS.product, BIGINT, position, count);
}

/** The value that a generator gives a column in the row of this number, from 0. */
function generated({ name, type, block }: Column, position: Term, flow: Flow): Term {
  const options = optionsOf(said(block, 'APTFieldProp'));
  const { parameters } = flow.context;
  if (options.has('random') || options.has('nulls')) refuse(`${name} is random. Use rand_ext for that.`);
  const cycle = options.get('cycle') ?? '';
  const values = [...cycle.matchAll(/value\s*=\s*(?:'([^']*)'|"([^"]*)")/g)].map(([, single, double]) =>
    parameters.expanded(single ?? double ?? ''),
  );
  if (values.length > 0) {
    const turn = inTurn(position, number(values.length));
    return values.length === 1
      ? (values[0] as Term)
      : choose(...values.flatMap((value, at) => [compare('=', turn, number(at)), value]).toSpliced(-2, 1));
  }
  if (isNumber(type)) {
    const own = optionsOf(cycle.slice(1, -1));
    const given = (key: string, usual: string): Term =>
      asWhole(parameters.expanded((own.get(key) ?? usual).replace(/^part$/, '0').replace(/^partcount$/, '1')));
    const [first, step] = [given('init', '0'), given('incr', '1')];
    const count = own.has('limit')
      ? Math.floor((Number(given('limit', '').value) - Number(first.value)) / Number(step.value)) + 1
      : undefined;
    if (count !== undefined && !(count > 0 && Number.isFinite(count)))
      refuse(`The cycle of ${name} has no fixed length.`);
    const turn = count === undefined ? position : inTurn(position, number(count));
    return plus(step.value === '1' ? turn : infix('*', RANKS.product, BIGINT, turn, step), first);
  }
  flow.check(`${name} has no values of its own. Its generated ones may differ from DataStage's.`);
  if (type.kind === 'varchar') {
    const letter = call(
      'substr',
      VARCHAR,
      constant(ALPHABET),
      plus(inTurn(position, number(ALPHABET.length)), number(1)),
      number(1),
    );
    return flow.scope([]).helper('ds_str', letter, number(type.length ?? 1));
  }
  if (type.kind === 'date' || type.kind === 'datetime')
    return infix('+', RANKS.sum, DATE, converted(constant(options.get('epoch') ?? '1960-01-01'), DATE), position);
  return type.kind === 'time' ? constant('00:00:00') : refuse(`${name} is binary.`);
}

export function rowGenerator({ outputs: [output] }: Stage, flow: Flow): void {
  if (!output?.columns.length) refuse('Its columns are not declared.');
  const count = asWhole(flow.context.parameters.expanded(property(output.out, 'records') || '10'));
  const position = column({ name: 'DI_ROW_ID', type: BIGINT, isNullable: false });
  const mapped = output.columns.map((each): Mapped => ({
    name: each.name,
    ...converted(generated(each, position, flow), each.type),
  }));
  const from = flow.add({ type: 'row_generation', count: count.text });
  flow.give(output, {
    link: flow.addFor(output.name, { type: 'query', from, ...selectionOf(mapped) }),
    columns: fieldsOf(mapped),
  });
}

/** The rows are numbered in the order of their columns, so that each run gives the same. */
function numbering(
  { inputs: [input], outputs: [output] }: Stage,
  flow: Flow,
  derive: (column: Column) => Term | undefined,
): void {
  const rows = flow.input(input);
  if (!output) refuse('It has no output.');
  const mapped = flow.mapped(output, [visibleAs(input?.name ?? '', rows)], undefined, derive);
  const others = mapped.filter(({ text }) => !/gen_row_num|key_generation/.test(text));
  const isNumbered = others.length < mapped.length && !isOrdered(input);
  const link = flow.add({
    type: 'query',
    from: rows.link,
    ...selectionOf(mapped, rows.columns),
    order_by: isNumbered && others.length > 0 ? others.map((each) => column(each).text) : undefined,
  });
  flow.give(output, { link, columns: fieldsOf(mapped) });
}

/** Whether its rows come from a file, a generator or a sort, by stages that keep their order. */
function isOrdered(link: Link | undefined): boolean {
  const { from } = link ?? {};
  if (property(link?.in, 'Sort') || /^(PxSort|PxSequentialFile|PxRowGenerator)$/.test(from?.type ?? '')) return true;
  return (
    /^(CTransformerStage|Px(Copy|Modify|Filter|Switch|Peek|RemDup|ColumnGenerator))$/.test(from?.type ?? '') &&
    isOrdered(from?.inputs[0])
  );
}

export function columnGenerator(stage: Stage, flow: Flow): void {
  const names = listed(stage.block, 'field');
  const position = infix('-', RANKS.sum, BIGINT, call('gen_row_num', BIGINT), number(1));
  numbering(stage, flow, (each) =>
    names.some((name) => sameName(name, each.name)) ? generated(each, position, flow) : undefined,
  );
}

export function surrogateKey(stage: Stage, flow: Flow): void {
  const [counted] = entriesOf(stage.block, 'key');
  const name = counted?.value.trim() ?? property(stage.block, 'output_key');
  const isKey = ({ name: own, derivation }: Column): boolean =>
    /^GenerateKey\(/i.test(derivation) || sameName(derivation || own, name);
  numbering(stage, flow, (each) => {
    if (!isKey(each)) return undefined;
    if (!counted) return nextKeyOf(stage.outputs[0], each.name, flow);
    const first = asWhole(flow.context.parameters.expanded(counted.under.get('initial') || '0'));
    const before =
      first.value === undefined
        ? infix('-', RANKS.sum, BIGINT, first, number(1))
        : number(String(BigInt(first.value) - 1n));
    return plus(call('gen_row_num', BIGINT), before);
  });
}

/** The state file or sequence is not in the export, so the keys go on from those of the table that they are loaded into. */
function nextKeyOf(link: Link | undefined, name: string, flow: Flow): Term {
  for (let [at, own, left] = [link, name, 100]; at?.to && left-- > 0;) {
    const { to, name: linkName } = at;
    if (to.type.includes('Connector')) {
      const table = tableOf(to, at, flow);
      flow.check(`Its keys go on from the largest in ${table}.${own}, and not from a state file or a sequence.`);
      return {
        text: `key_generation(${table}, ${column({ name: own, type: INT, isNullable: false }).text})`,
        type: BIGINT,
        isNullable: false,
      };
    }
    const copies = to.outputs.flatMap((next) =>
      next.columns.flatMap((each) =>
        findNamed([{ name: `${linkName}.${own}` }, { name: own }], each.derivation) ? [[next, each.name] as const] : [],
      ),
    );
    [at, own] = copies.length === 1 && copies[0] ? copies[0] : [undefined, own];
  }
  return refuse(
    'It takes its keys from a state file or a sequence. Use a key_generation step on the table that they are for.',
  );
}
