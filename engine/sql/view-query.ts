import type { Column } from '../algebra/column';
import type { Mapping, Relation } from '../algebra/relation';
import { dateConstant, type Scalar, type Value } from '../algebra/scalar';
import type { Table } from '../algebra/storage';
import type { Type } from '../algebra/types';

/** How one database spells the parts of a view's query. */
export interface Spellings {
  table(table: Table): string;
  /** A stored column, or without a table a new one. */
  column(name: string, table?: Table): string;
  literal(value: Value, type: Type): string;
}

interface Select {
  readonly from: string;
  readonly values: ReadonlyMap<Column, string>;
  readonly where: readonly string[];
  /** Set where it is grouped, be it by nothing. */
  readonly groupBy?: readonly string[];
}

/** Standard SQL for rows that `checkView` has accepted. */
export function viewQuery(rows: Relation, spellings: Spellings): string {
  let aliases = 0;

  const sealed = (select: Select): Select => {
    const [alias, columns] = [`t${++aliases}`, [...select.values.keys()]];
    return {
      from: `(${textOf(select, columns, (_, at) => `c${at}`)}) ${alias}`,
      values: new Map(columns.map((column, at) => [column, `${alias}.c${at}`])),
      where: [],
    };
  };
  const open = (select: Select): Select => (select.groupBy ? sealed(select) : select);
  const valuesOf = (mappings: readonly Mapping[], select: Select): Select['values'] =>
    new Map(mappings.map(({ column, value }) => [column, sqlOf(value, select, spellings)]));

  const selectOf = (node: Relation): Select => {
    switch (node.kind) {
      case 'table': {
        const { table, columns } = node;
        const alias = `t${++aliases}`;
        const values = new Map(columns.map((column) => [column, `${alias}.${spellings.column(column.name, table)}`]));
        return { from: `${spellings.table(table)} ${alias}`, values, where: [] };
      }
      case 'filter': {
        const input = open(selectOf(node.inputs[0]));
        return { ...input, where: [...input.where, sqlOf(node.condition, input, spellings)] };
      }
      case 'projection': {
        const input = selectOf(node.inputs[0]);
        return { ...input, values: valuesOf(node.mappings, input) };
      }
      case 'aggregation': {
        const input = open(selectOf(node.inputs[0]));
        const groupBy = [...valuesOf(node.keys, input).values()];
        return { ...input, values: valuesOf([...node.keys, ...node.aggregates], input), groupBy };
      }
      case 'join': {
        const side = (input: Relation): Select => {
          const own = selectOf(input);
          return own.where.length > 0 || own.groupBy || own.from.includes('\n') ? sealed(own) : own;
        };
        const [left, right] = [side(node.inputs[0]), side(node.inputs[1])];
        const both = { from: '', values: new Map([...left.values, ...right.values]), where: [] };
        const on = node.on ? ` ON ${sqlOf(node.on, both, spellings)}` : '';
        return { ...both, from: `${left.from}\n${node.join.toUpperCase()} JOIN ${right.from}${on}` };
      }
      default:
        throw new Error(`A view cannot have a ${node.kind}`);
    }
  };
  return textOf(selectOf(rows), rows.columns, ({ name }) => spellings.column(name));
}

function textOf(
  { from, values, where, groupBy }: Select,
  columns: readonly Column[],
  nameOf: (column: Column, at: number) => string,
): string {
  return [
    `SELECT ${columns.map((column, at) => `${values.get(column)} AS ${nameOf(column, at)}`).join(', ')}`,
    `FROM ${from}`,
    ...(where.length > 0 ? [`WHERE ${where.join(' AND ')}`] : []),
    ...(groupBy?.length ? [`GROUP BY ${groupBy.join(', ')}`] : []),
  ].join('\n');
}

function sqlOf(scalar: Scalar, select: Select, spellings: Spellings): string {
  if (scalar.kind === 'literal') return spellings.literal(scalar.value, scalar.type);
  if (scalar.kind === 'column') return select.values.get(scalar.column) ?? '';
  const date = dateConstant(scalar);
  if (date !== undefined) return spellings.literal(date, scalar.type);
  const all = 'args' in scalar ? scalar.args.map((arg) => sqlOf(arg, select, spellings)) : [];
  const [first = '*', ...others] = all;
  if (scalar.kind === 'aggregate') return `${scalar.name}(${first})`;
  if (scalar.kind !== 'operation') return first;
  switch (scalar.name) {
    case 'not':
      return `(NOT ${first})`;
    case 'is null':
      return `(${first} IS NULL)`;
    case 'in':
      return `(${first} IN (${others.join(', ')}))`;
    case 'between':
      return `(${first} BETWEEN ${others.join(' AND ')})`;
    default:
      return `(${all.join(` ${scalar.name === '!=' ? '<>' : scalar.name.toUpperCase()} `)})`;
  }
}
