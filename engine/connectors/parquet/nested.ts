import type { DuckDBType } from '@duckdb/node-api';
import { DuckDBTypeId } from '@duckdb/node-api/lib/DuckDBTypeId';
import { nameInFile } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { isNested } from '../../algebra/nested';
import { typeName, VARCHAR, type Type } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { sqlType, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import { sameName, suggestion } from '../../syntax/names';
import { storedValue } from '../duckdb/stored-types';

/** A stored value with a text for each value inside it, in the shape of its declared type. `what` names it in messages. */
export function storedTexts(sql: string, stored: DuckDBType, type: Type, what: string, depth = 0): string {
  if (!isNested(type)) return storedValue(sql, stored.toString(), VARCHAR).text;
  if (type.kind === 'list' && stored.typeId === DuckDBTypeId.LIST)
    return `list_transform(${sql}, lambda stored${depth}: ${storedTexts(`stored${depth}`, stored.valueType, type.of, what, depth + 1)})`;
  if (type.kind !== 'record' || stored.typeId !== DuckDBTypeId.STRUCT)
    throw new Failure('file_format', `${what} is stored as ${stored.toString()}, and not as ${typeName(type)}.`);
  const members = type.members.map((member, at) => {
    const name = nameInFile(member);
    const found = stored.entryNames.findIndex((each) => sameName(each.trim(), name));
    const own = stored.entryTypes[found];
    if (!own)
      throw new Failure('file_format', `${what} has no column '${name}'.${suggestion(name, stored.entryNames)}`);
    return `f${at} := ${storedTexts(`struct_extract(${sql}, ${text(stored.entryNames[found] ?? '')})`, own, member.type, `${what}.${name}`, depth)}`;
  });
  return `CASE WHEN ${sql} IS NOT NULL THEN struct_pack(${members.join(', ')}) END`;
}

/** A value as it is stored, with the names of its nested columns. Parquet's own interval stops at milliseconds. */
export function written(sql: string, type: Type, depth = 0): string {
  if (type.kind === 'list')
    return `list_transform(${sql}, lambda written${depth}: ${written(`written${depth}`, type.of, depth + 1)})`;
  if (type.kind !== 'record') return type.kind === 'interval' ? writeText(sql, type) : sql;
  const members = type.members.map(
    (member, at) =>
      `${identifier(nameInFile(member))} := ${written(`struct_extract(${sql}, 'f${at}')`, member.type, depth)}`,
  );
  return `CASE WHEN ${sql} IS NOT NULL THEN struct_pack(${members.join(', ')}) END`;
}

/** A NULL of the type that such a value is stored as. */
export function writtenNull(type: Type): string {
  return written(`CAST(NULL AS ${sqlType(type)})`, type);
}
