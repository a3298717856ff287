import type { DeclaredColumn } from '../../algebra/column';
import type { ForeignKey } from '../../algebra/storage';
import type { StoredColumn, StoredTable, TableName } from '../../algebra/stored';
import { typeName, type Type } from '../../algebra/types';
import type { Database } from '../../connectors/database';
import { keys, type Yaml } from '../../editor/yaml-text';

/** A stored table as its file would declare it. */
export interface Declaration {
  readonly columns: readonly FoundColumn[];
  readonly keys: readonly string[];
  readonly foreignKeys: readonly ForeignKey[];
}

export interface FoundColumn extends StoredColumn {
  /** Left out where the language has none for it. */
  readonly type?: Type;
}

export function referenceTo(datastore: string, { schema, name }: TableName): string {
  return [datastore, schema ?? [], name].flat().join('.');
}

/** Where several types would do for a column, it gets the one that is `declared`. */
export async function declarationOf(
  database: Database,
  stored: StoredTable,
  declared: readonly DeclaredColumn[] = [],
): Promise<Declaration> {
  const wanted = ({ name }: StoredColumn): Type | undefined =>
    declared.find((each) => each.name.toLowerCase() === name.toLowerCase())?.type;
  const references = stored.isView ? [] : await database.foreignKeysOf(stored);
  return {
    columns: stored.columns.map((column) => ({ ...column, type: database.typeOf(column, wanted(column)) })),
    keys: stored.keys,
    foreignKeys: references.map((key) => ({ ...key, table: referenceTo(database.address.datastore, key.table) })),
  };
}

/** What a column says beside its type. A key is never NULL without a word. */
export function marksOf(
  column: StoredColumn,
  tableKeys: readonly string[],
): Record<'nullable' | 'identity' | 'computed' | 'ignores_case', string | undefined> {
  const flag = (isSet: boolean | undefined): string | undefined => (isSet ? 'true' : undefined);
  return {
    nullable: column.isRequired && !tableKeys.includes(column.name) ? 'false' : undefined,
    identity: flag(column.isIdentity),
    computed: flag(column.isComputed),
    ignores_case: flag(column.ignoresCase),
  };
}

export function columnYaml(column: StoredColumn, type: Type, tableKeys: readonly string[]): Yaml {
  const written = keys({ type: typeName(type), ...marksOf(column, tableKeys) });
  return written.size > 1 ? written : typeName(type);
}

export function foreignKeysYaml(foreignKeys: readonly ForeignKey[]): Yaml {
  return foreignKeys.map((key) => keys({ columns: key.columns, table: key.table, keys: key.keys }));
}
