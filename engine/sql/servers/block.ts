import type { Column } from '../../algebra/column';
import { plainName } from '../scalar-printer';
import { decline, type ServerDialect } from './dialect';
import { checkLength, rankOf, type Operand } from './operand';
import { declaredValue, type Reading } from './stored-values';

/** One SELECT in the making. Nodes are merged into it for as long as SQL allows, so that it reads as if written by hand. */
export interface Block {
  readonly from: string;
  /** The names that `from` gives to its tables. */
  readonly aliases: readonly string[];
  readonly where: readonly string[];
  readonly groupBy?: readonly string[];
  readonly limit?: string;
  /** Set where a further condition or value would come before its grouping, window or limit. */
  readonly isClosed?: boolean;
  readonly slots: ReadonlyMap<Column, Slot>;
  /** What gives the rows their order. SQL keeps none from one SELECT to the next. */
  readonly order: readonly OrderKey[];
  /** Set where no two rows tie in that order. */
  readonly isNumbered?: boolean;
  /** Set where computing it again may give other rows, because ties are broken by chance. */
  readonly isUnsteady?: boolean;
  /** The tables that it reads. `*` stands for those of a view or a user's query. */
  readonly reads: readonly string[];
}

/** A column's value in a block. With a `reading`, its SQL is the stored value. */
export interface Slot extends Operand {
  readonly reading?: Reading;
  /** Set where its SQL is more than a column's name. */
  readonly isComputed?: boolean;
}

export interface OrderKey {
  readonly slot: Slot;
  readonly descending: boolean;
}

const LONGEST = 500_000;

export function slotOf({ slots }: Block, column: Column): Slot {
  const slot = slots.get(column);
  if (!slot) throw new Error(`The column '${column.name}' was not asked for`);
  return slot;
}

export function valueOf(slot: Slot, dialect: ServerDialect): Operand {
  return slot.reading ? { ...declaredValue(slot.sql, slot.reading, dialect), isGiven: slot.isGiven } : slot;
}

export function orderBy(order: readonly OrderKey[], dialect: ServerDialect): string {
  const keys = order.flatMap(({ slot, descending }) => {
    const value = valueOf(slot, dialect);
    checkLength(value, dialect);
    const key = `${rankOf(value, dialect)}${descending ? ' DESC' : ''}`;
    if (value.isGiven) return [key];
    return dialect.hasNullsLast ? [`${key} NULLS LAST`] : [`CASE WHEN ${slot.sql} IS NULL THEN 1 ELSE 0 END`, key];
  });
  // SQL Server refuses a key that stands twice.
  const distinct = keys.filter((key, at) => !keys.slice(0, at).some((other) => bareKey(other) === bareKey(key)));
  return `ORDER BY ${distinct.join(', ')}`;
}

function bareKey(key: string): string {
  return key.replace(/( DESC)?( NULLS LAST)?$/, '');
}

export function selectFrom(
  block: Block,
  values: readonly string[],
  isOrdered: boolean,
  dialect: ServerDialect,
): string {
  const { from, where, groupBy = [], limit, order } = block;
  const lines = [
    `SELECT ${values.join(', ')}`,
    `FROM ${from}`,
    where.length > 0 ? `WHERE ${where.join('\n  AND ')}` : '',
    groupBy.length > 0 ? `GROUP BY ${groupBy.join(', ')}` : '',
    order.length > 0 && (isOrdered || limit !== undefined) ? orderBy(order, dialect) : '',
  ];
  const query = lines.filter(Boolean).join('\n');
  if (query.length > LONGEST) decline('the statement would be too long');
  return limit === undefined ? query : dialect.limited(query, limit);
}

/** A block that reads the rows of this one by their names. `source` is given the query, and says where its rows will be. */
export function sealed(block: Block, alias: string, dialect: ServerDialect, source = nested): Block {
  const names = new Map<string, string>();
  const passed = (slot: Slot, name: string): Slot => {
    if (!names.has(slot.sql)) names.set(slot.sql, `${plainName(name).slice(0, 20)}_${names.size + 1}`);
    const { type, isGiven, isLoose, reading } = slot;
    return { sql: `${alias}.${names.get(slot.sql)}`, type, isGiven, isLoose, reading };
  };
  const slots = new Map([...block.slots].map(([column, slot]) => [column, passed(slot, column.name)]));
  const order = block.order.map(({ slot, descending }) => ({ slot: passed(slot, 'sort'), descending }));
  const values = [...names].map(([sql, name]) => `${sql} AS ${name}`);
  const query = selectFrom(block, values.length > 0 ? values : [placeholder(block)], false, dialect);
  const { isNumbered, isUnsteady, reads } = block;
  return {
    from: `${source(query)} ${alias}`,
    aliases: [alias],
    where: [],
    slots,
    order,
    isNumbered,
    isUnsteady,
    reads,
  };
}

/** SQL has no row of nothing. A grouping without keys gives its one row only if it has an aggregate. */
export function placeholder({ groupBy }: Block): string {
  return groupBy?.length === 0 ? 'min(0) AS nothing_1' : '0 AS nothing_1';
}

export function nested(query: string): string {
  return `(\n${query}\n)`;
}
