import { terms } from '../../algebra/build';
import type { Column } from '../../algebra/column';
import type { Aggregation, Join, Mapping, Relation, SortKey, Window } from '../../algebra/relation';
import { columnsIn, type Scalar } from '../../algebra/scalar';
import { BIGINT } from '../../algebra/types';
import { nested, orderBy, placeholder, sealed, selectFrom, slotOf, valueOf, type Block, type Slot } from './block';
import { decline, type ServerDialect } from './dialect';
import { exact, groupKeyOf } from './operand';
import { ServerScalars, type ServerContext } from './scalars';

/** What the readers of a node need of its rows. */
export interface Demand {
  readonly columns: ReadonlySet<Column>;
  readonly order: boolean;
}

/** Turns nodes into blocks of one server's SQL, or declines to. */
export class ServerRelations {
  private readonly dialect: ServerDialect;
  private aliases = 0;

  constructor(private readonly context: ServerContext) {
    this.dialect = context.dialect;
  }

  alias(): string {
    return `t${++this.aliases}`;
  }

  /** The node, over the blocks of its inputs. */
  block(node: Relation, inputs: readonly [Block, ...Block[]], demand: Demand): Block {
    const { slots, order, ...rest } = this.whole(node, inputs, demand);
    const kept = new Map([...slots].filter(([column]) => demand.columns.has(column)));
    const isOrdered = demand.order || rest.limit !== undefined;
    return { ...rest, slots: kept, order: isOrdered ? order : [], isNumbered: isOrdered && rest.isNumbered };
  }

  /** A block that takes a further condition or value over these columns without repeating long SQL. */
  open(block: Block, scalars: readonly Scalar[] = []): Block {
    const isLong = scalars.flatMap(columnsIn).some((column) => slotOf(block, column).isComputed);
    return block.isClosed || isLong ? this.sealed(block) : block;
  }

  scalars(block: Block): ServerScalars {
    return new ServerScalars(this.context, (column) => valueOf(slotOf(block, column), this.dialect));
  }

  private sealed(block: Block): Block {
    return sealed(block, this.alias(), this.dialect);
  }

  private whole(node: Relation, inputs: readonly [Block, ...Block[]], demand: Demand): Block {
    const [input, other = input] = inputs;
    const wanted = (mappings: readonly Mapping[]): Mapping[] =>
      mappings.filter(({ column }) => demand.columns.has(column));
    switch (node.kind) {
      case 'filter': {
        const block = this.open(input, [node.condition]);
        const scalars = this.scalars(block);
        return { ...block, where: [...block.where, ...terms(node.condition).map((term) => scalars.term(term))] };
      }
      case 'projection':
        return this.projection(input, wanted(node.mappings));
      case 'join':
        return this.join(node, input, other);
      case 'aggregation':
        return this.aggregation(node, input, wanted(node.aggregates));
      case 'window':
        return wanted(node.functions).length > 0 ? this.window(node, input, wanted(node.functions)) : input;
      case 'sort':
        return demand.order ? this.sort(input, node.keys) : input;
      case 'limit': {
        const count = this.scalars(input).operand(node.count);
        if (count.value !== undefined && !/^\d+$/.test(count.value ?? '')) decline('the limit is no number of rows');
        return { ...this.open(input), limit: count.value ?? count.sql, isClosed: true, isUnsteady: true };
      }
      case 'union':
        return this.union(node, inputs, demand);
      case 'checked':
        return input;
      case 'unnest':
        return decline('only DuckDB has nested values');
      case 'fold':
        return decline('a stage variable reads its own earlier value');
      case 'outside':
        return decline(`${node.call.name} is called for each row`);
      default:
        return decline('only DuckDB follows a hierarchy, or a chain of matches');
    }
  }

  private slot(block: Block, value: Scalar): Slot {
    if (value.kind === 'column') return slotOf(block, value.column);
    return { ...this.scalars(block).operand(value), reading: undefined, isComputed: true };
  }

  private projection(input: Block, mappings: readonly Mapping[]): Block {
    const computed = mappings.map(({ value }) => value).filter(({ kind }) => kind !== 'column');
    const block = computed.length > 0 ? this.open(input, computed) : input;
    return { ...block, slots: new Map(mappings.map(({ column, value }) => [column, this.slot(block, value)])) };
  }

  private sort(input: Block, keys: readonly SortKey[]): Block {
    const block = this.open(
      input,
      keys.map(({ value }) => value),
    );
    const order = keys
      .map(({ value, descending }) => ({ slot: this.slot(block, value), descending }))
      .filter(({ slot }) => slot.value === undefined);
    // An order that cannot be printed has to be declined here, and not where it is used.
    orderBy(order, this.dialect);
    return { ...block, order, isNumbered: false };
  }

  private aggregation({ keys }: Aggregation, input: Block, aggregates: readonly Mapping[]): Block {
    const { dialect } = this;
    const opened = this.open(
      input,
      [...keys, ...aggregates].map(({ value }) => value),
    );
    const values = keys.map(({ column, value }): [Column, Slot] => {
      const { sql, type, isGiven } = exact(this.scalars(opened).operand(value), dialect);
      return [column, { sql, type, isGiven }];
    });
    // Servers differ on when two expressions are the same one, so keys are grouped by name.
    const areNames = keys.every(
      ({ value }, at) => value.kind === 'column' && slotOf(opened, value.column).sql === values[at]?.[1].sql,
    );
    const marks = values.map(([column, slot]): [Column, Slot] => [{ ...column }, slot]);
    const marked = { ...opened, slots: new Map([...opened.slots, ...marks]), order: [] };
    const block = areNames ? marked : this.sealed(marked);
    const grouped = marks.map(([mark]) => slotOf(block, mark));
    const slots = new Map<Column, Slot>(keys.flatMap(({ column }, at) => (grouped[at] ? [[column, grouped[at]]] : [])));
    for (const { column, value } of aggregates) slots.set(column, this.slot(block, value));
    const groupBy = [...new Set(grouped.flatMap((slot) => [slot.sql, groupKeyOf(slot, dialect)]))];
    return { ...block, slots, groupBy, isClosed: true };
  }

  private window({ partition, order }: Window, input: Block, functions: readonly Mapping[]): Block {
    const { dialect } = this;
    const followsInput = partition.length + order.length === 0;
    const read = [...partition, ...[...order, ...functions].map(({ value }) => value)];
    const ready = followsInput ? this.numbered(input) : input;
    const block = this.open(ready, read);
    const scalars = this.scalars(block);
    const keys = partition.map((key) => scalars.operand(key)).filter(({ value }) => value === undefined);
    const grouping = keys.length > 0 ? `PARTITION BY ${keys.map((key) => groupKeyOf(key, dialect)).join(', ')} ` : '';
    const ordering = this.ordering(followsInput ? block : this.sort(block, order));
    const slots = new Map(block.slots);
    for (const { column, value } of functions) {
      if (value.kind !== 'window') decline('it is no window function');
      const args = value.args.map((arg) => exact(scalars.operand(arg), dialect).sql).join(', ');
      const name = value.name.replace('running_', '');
      if (name === 'max' && value.type.kind !== 'bigint') decline('servers differ on the largest of these values');
      const call = name === 'count' ? `${dialect.count}(${args || '*'})` : `${name}(${args})`;
      const frame = value.name.startsWith('running') ? ' ROWS UNBOUNDED PRECEDING' : '';
      const isPosition = followsInput && name === 'row_number';
      const sql = `${call} OVER (${grouping}${value.name === 'count' ? '' : ordering + frame})`;
      const isGiven = name === 'row_number' || name === 'count';
      slots.set(
        column,
        (isPosition ? block.order[0]?.slot : undefined) ?? { sql, type: column.type, isGiven, isComputed: true },
      );
    }
    const isUnsteady =
      block.isUnsteady === true || functions.some(({ value }) => 'name' in value && value.name !== 'count');
    const isClosed = functions.some(({ column }) => slots.get(column)?.isComputed);
    return { ...block, slots, order: followsInput ? block.order : [], isClosed, isUnsteady };
  }

  private ordering({ order }: Block): string {
    return order.length > 0 ? orderBy(order, this.dialect) : this.dialect.anyOrder;
  }

  /** Breaks the ties of the order once, so that all that follows it sees the same one. */
  numbered(input: Block): Block {
    if (input.isNumbered) return input;
    const block = this.open(input);
    const slot = { sql: `row_number() OVER (${this.ordering(block)})`, type: BIGINT, isGiven: true };
    return this.sealed({ ...block, order: [{ slot, descending: false }], isNumbered: true, isUnsteady: true });
  }

  private join(node: Join, first: Block, second: Block): Block {
    const { join: kind, on } = node;
    const conditions = on ? terms(on) : [];
    // What a side computes has to be NULL where it has no row, and what it leaves out has to be left out before.
    const side = (block: Block, isOptional: boolean): Block => {
      const isComputed = (column: Column): boolean => block.slots.get(column)?.isComputed === true;
      const asked = isOptional ? [...block.slots.keys()] : conditions.flatMap(columnsIn);
      const isPlain = !block.isClosed && !asked.some(isComputed) && !(isOptional && block.where.length > 0);
      return isPlain ? block : this.sealed({ ...block, order: block.limit === undefined ? [] : block.order });
    };
    const isOptional = [kind === 'right' || kind === 'full', kind === 'left' || kind === 'full'] as const;
    const left = side(first, isOptional[0]);
    const single = side(second, isOptional[1]);
    const isApart = single.aliases.length === 1 && !single.aliases.some((alias) => left.aliases.includes(alias));
    const right = isApart ? single : this.sealed(single);
    const both: Block = {
      from: '',
      aliases: [...left.aliases, ...right.aliases],
      where: [...left.where, ...right.where],
      slots: new Map([...left.slots, ...right.slots]),
      order: [],
      isUnsteady: left.isUnsteady === true || right.isUnsteady,
      reads: [...left.reads, ...right.reads],
    };
    const scalars = this.scalars(both);
    const test = conditions.map((term) => scalars.term(term)).join(' AND ') || '1 = 1';
    const slots = [left, right].flatMap((block, at) =>
      [...block.slots].map(([column, slot]): [Column, Slot] => [
        column,
        isOptional[at] ? { ...slot, isGiven: false } : slot,
      ]),
    );
    const joined = (word: string): string =>
      `${left.from}\n${word} JOIN ${right.from}${word === 'CROSS' ? '' : ` ON ${test}`}`;
    const block = { ...both, slots: new Map(slots), from: joined(kind.toUpperCase()) };
    if (kind !== 'full' || this.dialect.hasFullJoin) return block;
    if (block.isUnsteady) decline(`${this.dialect.title} has no full join, and these rows cannot be computed twice`);
    const unpaired = {
      ...block,
      from: right.from,
      where: [`NOT EXISTS (SELECT 1 FROM ${left.from} WHERE ${test})`],
      slots: new Map(slots.map(([column, slot]) => [column, left.slots.has(column) ? { ...slot, sql: 'NULL' } : slot])),
    };
    const columns = [...block.slots.keys()];
    return this.united([{ ...block, from: joined('LEFT') }, unpaired], columns, (part, at) =>
      slotOf(part, columns[at] as Column),
    );
  }

  private union(node: Relation, inputs: readonly Block[], demand: Demand): Block {
    const wanted = node.columns.flatMap((column, at) => (demand.columns.has(column) ? [{ column, at }] : []));
    return this.united(
      inputs,
      wanted.map(({ column }) => column),
      (part, at, side) => {
        const own = node.inputs[side]?.columns[wanted[at]?.at ?? 0] as Column;
        const { sql, type, isGiven } = exact(valueOf(slotOf(part, own), this.dialect), this.dialect);
        return { sql, type, isGiven, isLoose: type.kind === 'varchar' && this.dialect.text.isLoose };
      },
    );
  }

  private united(
    inputs: readonly Block[],
    columns: readonly Column[],
    slotIn: (part: Block, at: number, side: number) => Slot,
  ): Block {
    const alias = this.alias();
    const parts = inputs.map((input) => (input.limit === undefined ? input : this.sealed(input)));
    const rows = parts.map((part, side) => columns.map((_, at) => slotIn(part, at, side)));
    const queries = parts.map((part, side) => {
      const values = rows[side]?.map(({ sql }, at) => `${sql} AS c${at}`) ?? [];
      return selectFrom(part, values.length > 0 ? values : [placeholder(part)], false, this.dialect);
    });
    const slots = columns.map((column, at): [Column, Slot] => {
      const { isLoose, reading } = rows[0]?.[at] ?? {};
      const isGiven = rows.every((row) => row[at]?.isGiven);
      return [column, { sql: `${alias}.c${at}`, type: column.type, isGiven, isLoose, reading }];
    });
    return {
      from: `${nested(queries.join('\nUNION ALL\n'))} ${alias}`,
      aliases: [alias],
      where: [],
      slots: new Map(slots),
      order: [],
      isUnsteady: inputs.some(({ isUnsteady }) => isUnsteady),
      reads: inputs.flatMap(({ reads }) => reads),
    };
  }
}
