import type { DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredColumn, StoredTable } from '../../algebra/stored';
import { holdsAll } from '../../algebra/type-rules';
import { isInteger, isNumber, typeName, type Type } from '../../algebra/types';
import type { ServerDialect, StoredType } from '../../sql/servers/dialect';
import { keyOf, type Operand } from '../../sql/servers/operand';
import { findNamed } from '../../syntax/names';
import { storedColumn } from '../drift';

/** How the values of a declared column get into the stored one. */
export interface Storing {
  readonly declared: DeclaredColumn;
  readonly column: StoredColumn;
  readonly stored: StoredType;
  /** The column's name in SQL. */
  readonly name: string;
}

export function storingOf(table: Table, stored: StoredTable, name: string, dialect: ServerDialect): Storing {
  const declared = findNamed(table.columns, name) as DeclaredColumn;
  const column = storedColumn(table, stored, declared);
  const type = dialect.storedType(column, declared.type);
  if (!type)
    throw new Failure(
      'database',
      `${tableName(table)}.${column.name} has the type ${column.sqlType}, which Rowline cannot write. Leave the column out.`,
    );
  return { declared, column, stored: type, name: dialect.identifier(column.name) };
}

/** Whether a stored type takes the declared one's values unchanged, or else refuses them one by one. */
export function canStore({ type: stored }: StoredType, { type, isRounded, isKey }: DeclaredColumn): boolean {
  if (holdsAll(stored, type) || (isInteger(stored) && isInteger(type))) return true;
  // No server has keys of any length.
  if (stored.kind === 'varchar' && type.kind === 'varchar') return type.length === undefined || isKey === true;
  return isRounded === true && isNumber(stored) && isNumber(type) && !isInteger(stored);
}

export function written({ stored }: Storing, sql: string): string {
  return stored.write?.(sql) ?? sql;
}

export interface Loss {
  /** Whether storing the value would change it. */
  readonly condition: string;
  /** What a message says after the value. */
  readonly words: string;
}

/** What a server would do to a value in silence. It cuts blanks from text that is too long, for one. */
export function lossesOf(storing: Storing, value: Operand, dialect: ServerDialect): Loss[] {
  const { declared, column, stored } = storing;
  const losses: Loss[] = [];
  const [room, length] = [lengthOf(stored.type), lengthOf(declared.type)];
  if (length > room)
    losses.push({
      condition: `${dialect.text.length(value.sql, value.type)} > ${room}`,
      words: `is too long for ${column.sqlType}.`,
    });
  const isText = declared.type.kind === 'varchar';
  if (stored.mayRound && (isText || !declared.isRounded)) {
    const back = {
      sql: stored.read?.(written(storing, value.sql)) ?? written(storing, value.sql),
      type: value.type,
      isLoose: isText,
    };
    const given = stored.isPadded
      ? { ...value, sql: dialect.text.withoutBlanks('rtrim', value.sql), isLoose: true }
      : value;
    const words =
      isText || declared.type.kind === 'blob'
        ? `would be changed by ${column.sqlType}.`
        : `would be rounded by ${column.sqlType}. If that is meant, declare the column \`rounded: true\`.`;
    losses.push({ condition: `${keyOf(back, dialect)} <> ${keyOf(given, dialect)}`, words });
  }
  return losses;
}

function lengthOf(type: Type): number {
  return type.kind === 'varchar' ? (type.length ?? Infinity) : 0;
}

/** The table as Rowline would make it. Its columns' types are spelt for CREATE TABLE. */
export function definitionOf(table: Table, dialect: ServerDialect): string {
  const { tables } = dialect;
  const nameOf = (name: string): string => {
    if (Buffer.byteLength(name) > (tables.longestName ?? Infinity))
      throw new Failure(
        'database',
        `${dialect.title} would cut the name '${name}' to ${tables.longestName} bytes. Choose a shorter one.`,
      );
    return dialect.identifier(tables.newName(name));
  };
  nameOf(table.name);
  const parts = table.columns.map(({ name, type, nullable, isKey, isIdentity }) => {
    const sqlType = tables.columnType({ type, isKey, keyWidth: table.keys.length });
    if (!sqlType)
      throw new Failure(
        'database',
        `${dialect.title} has no type for ${tableName(table)}.${name}, which is ${typeName(type)}. Cast it to varchar.`,
      );
    const identity = isIdentity && tables.identity ? ` ${tables.identity}` : '';
    return `${nameOf(name)} ${sqlType}${(nullable && !identity) || !tables.hasConstraints ? (tables.saysNull ? ' NULL' : '') : ' NOT NULL'}${identity}`;
  });
  if (table.keys.length > 0 && tables.hasConstraints) parts.push(`PRIMARY KEY (${table.keys.map(nameOf).join(', ')})`);
  return `(${parts.join(', ')})`;
}
