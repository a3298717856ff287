import type { Column } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { isNested, itemTypeOf, membersOf } from '../../algebra/nested';
import { isNumber, MAX_PRECISION, scaleOf, typeName, type Type } from '../../algebra/types';
import type { Connection } from '../../connectors/duckdb/connection';
import { text } from '../../sql/duckdb/basics';
import { readText } from '../../sql/duckdb/read-text';
import { writeText } from '../../sql/duckdb/write-text';
import { findNamed, namesOf, suggestion } from '../../syntax/names';

/** SQL for a condition on the column of this name. */
type Test = (name: string) => string;

const OTHER = 'IS DISTINCT FROM';

/** Gives the WHERE of the filter boxes, for columns of any names. It is empty if they are. */
export async function whereOf(
  columns: readonly Column[],
  filters: readonly string[],
  connection: Connection,
): Promise<(names: readonly string[]) => string> {
  const tests = new Map<number, Test>();
  for (const [at, column] of columns.entries()) {
    const typed = filters[at]?.trim();
    if (typed) tests.set(at, await testOf(column, typed, connection));
  }
  return (names) =>
    tests.size > 0 ? `WHERE ${[...tests].map(([at, test]) => `(${test(names[at] ?? '')})`).join(' AND ')}` : '';
}

async function testOf(
  { name: label, type }: Pick<Column, 'name' | 'type'>,
  typed: string,
  connection: Connection,
): Promise<Test> {
  const inner = isNested(type) ? await nestedTest(type, label, typed, connection) : undefined;
  if (inner) return inner;
  const [isNullTest, not] = /^(?:is +)?(not +)?null$/i.exec(typed) ?? [];
  if (isNullTest) return (name) => `${name} IS ${not ? 'NOT ' : ''}NULL`;
  const [, operator, written = ''] = /^(<=|>=|<>|!=|[<>=])?\s*(.*)$/s.exec(typed) ?? [];
  const value = /^'(.*)'$/s.exec(written)?.[1] ?? written;
  if (!operator && !isNumber(type)) return (name) => `contains(lower(${writeText(name, type)}), lower(${text(value)}))`;

  const refusal = (what: string): Failure =>
    new Failure('execution', `The filter of ${label} needs ${what}, and '${value}' is none.`);
  // Whoever hides one value still wants to see the NULLs.
  const comparison = operator === '<>' || operator === '!=' ? OTHER : (operator ?? '=');
  let constant = text(value);
  if (isNumber(type)) {
    const isPlain = /^[+-]?(\d+\.?\d*|\.\d+)$/.test(value);
    if (!isPlain && !(type.kind === 'double' && /^[+-]?\d+(\.\d+)?e[+-]?\d+$/i.test(value)))
      throw refusal('a number such as -12.5');
    if (type.kind !== 'double') return exactTest(comparison, value, scaleOf(type));
    constant = `CAST(${text(value)} AS DOUBLE)`;
  } else if (type.kind !== 'varchar') {
    constant = readText(constant, type);
    const [[isRead] = []] = await connection.rows(`SELECT ${constant} IS NOT NULL`);
    if (isRead !== 'true') throw refusal(`a ${typeName(type)} as the grid shows them`);
  }
  return (name) => `${name} ${comparison} ${constant}`;
}

/** For a filter such as `customer.name = Li`. A list is kept if any of its items is. */
async function nestedTest(type: Type, label: string, typed: string, connection: Connection): Promise<Test | undefined> {
  if (/^(is +)?(not +)?null$/i.test(typed)) return undefined;
  const [, name = '', rest = ''] = /^([^\s.<>=!]*)(?:\.|\s*)(.*)$/s.exec(typed) ?? [];
  const [members, item] = [membersOf(type), itemTypeOf(type)];
  const member = rest === '' ? undefined : findNamed(members, name);
  if (!member && members.length > 0) {
    if (!/[<>=]/.test(typed)) return undefined;
    throw new Failure(
      'execution',
      `The filter of ${label} has to start with one of its columns.${suggestion(name, namesOf(members))}`,
    );
  }
  const test = await testOf(
    member ? { name: `${label}.${member.name}`, type: member.type } : { name: label, type: item },
    member ? rest : typed,
    connection,
  );
  const own: Test = (sql) => test(member ? `struct_extract(${sql}, 'f${members.indexOf(member)}')` : sql);
  const each = `item${label.length}`;
  return type.kind === 'list' ? (sql) => `len(list_filter(${sql}, lambda ${each}: ${own(each)})) > 0` : own;
}

/** DuckDB would widen both sides to one decimal, which may overflow. So the number is brought to the column's scale. */
function exactTest(comparison: string, number: string, scale: number): Test {
  const [whole = '', fraction = ''] = number.replace(/^[+-]/, '').split('.');
  const [isNegative, isBetween] = [number.startsWith('-'), /[1-9]/.test(fraction.slice(scale))];
  const digits = whole.replace(/^0+/, '');
  const isBeyond = digits.length + scale > MAX_PRECISION;
  if ((isBetween || isBeyond) && (comparison === '=' || comparison === OTHER))
    return () => String(comparison === OTHER);
  const isAbove = comparison.startsWith('>');
  if (isBeyond) return (name) => `${name} IS NOT NULL AND ${isAbove === isNegative}`;
  // Cut off, a number lies nearer to zero than it was typed.
  const operator = !isBetween ? comparison : (isAbove ? '>' : '<') + (isAbove === isNegative ? '=' : '');
  const cut = `${isNegative ? '-' : ''}0${digits}.${fraction.slice(0, scale)}0`;
  return (name) => `${name} ${operator} CAST(${text(cut)} AS DECIMAL(${MAX_PRECISION},${scale}))`;
}
