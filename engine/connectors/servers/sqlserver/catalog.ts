import { VARCHAR } from '../../../algebra/types';
import { sqlserver } from '../../../sql/servers/sqlserver';
import { foreignKeysIn, listedIn, type Catalog, type Path } from '../driver';

export function text(value: string): string {
  return sqlserver.literal(value, VARCHAR);
}

/** A view of the catalog, in a database that need not be the connection's. */
export function view(database: string, name: string): string {
  return `${sqlserver.identifier(database)}.sys.${name}`;
}

export function objectOf({ database, schema, name }: Path): string {
  return `object_id(${text([database, schema, name].map(sqlserver.identifier).join('.'))})`;
}

/** The SQL of a type's name with its size, for a column or a parameter `c` and the type `t` that it is made from. */
export const TYPE_NAME = `t.name + CASE
  WHEN t.name IN ('decimal', 'numeric') THEN concat('(', c.precision, ',', c.scale, ')')
  WHEN t.name IN ('time', 'datetime2', 'datetimeoffset') THEN concat('(', c.scale, ')')
  WHEN t.name NOT IN ('char', 'varchar', 'nchar', 'nvarchar', 'binary', 'varbinary') THEN ''
  WHEN c.max_length < 0 THEN '(max)'
  WHEN t.name IN ('nchar', 'nvarchar') THEN concat('(', c.max_length / 2, ')')
  ELSE concat('(', c.max_length, ')') END`;

/** An alias counts as the type that it is made from. */
export function typeJoin(database: string): string {
  return `JOIN ${view(database, 'types')} u ON u.user_type_id = c.user_type_id
    JOIN ${view(database, 'types')} t ON t.user_type_id = CASE WHEN u.is_assembly_type = 0 AND (u.is_user_defined = 1 OR u.name = 'sysname') THEN u.system_type_id ELSE u.user_type_id END`;
}

export const catalog: Catalog = {
  partsOf: ({ database, schema, name }) => [database, schema, name],

  schemas: async (ask, database) => (await ask(`SELECT name FROM ${view(database, 'schemas')}`)).map(String),

  async tables(ask, database, wanted) {
    const where = wanted
      ? `lower(s.name) = lower(${text(wanted.schema)}) AND lower(o.name) = lower(${text(wanted.name)})`
      : 'o.is_ms_shipped = 0';
    return listedIn(
      await ask(`SELECT s.name, o.name, CASE WHEN o.type = 'V' THEN 1 ELSE 0 END
        FROM ${view(database, 'objects')} o JOIN ${view(database, 'schemas')} s ON s.schema_id = o.schema_id
        WHERE o.type IN ('U', 'V') AND ${where} ORDER BY 1, 2`),
    );
  },

  async describe(ask, path) {
    const { database } = path;
    const rows = await ask(`SELECT c.name, ${TYPE_NAME}, c.is_nullable, c.collation_name, c.is_identity,
        CASE WHEN c.is_computed = 1 OR c.generated_always_type <> 0 OR t.name IN ('timestamp', 'rowversion') THEN 1 ELSE 0 END
      FROM ${view(database, 'columns')} c ${typeJoin(database)} WHERE c.object_id = ${objectOf(path)} ORDER BY c.column_id`);
    const keys = await ask(`SELECT c.name FROM ${view(database, 'indexes')} i
      JOIN ${view(database, 'index_columns')} k ON k.object_id = i.object_id AND k.index_id = i.index_id
      JOIN ${view(database, 'columns')} c ON c.object_id = k.object_id AND c.column_id = k.column_id
      WHERE i.object_id = ${objectOf(path)} AND i.is_primary_key = 1 AND k.key_ordinal > 0 ORDER BY k.key_ordinal`);
    const columns = rows.map(([name, sqlType, isNullable, collation, isIdentity, isComputed]) => ({
      name: String(name),
      sqlType: String(sqlType),
      isRequired: isNullable === 'false',
      collation: collation ?? undefined,
      ignoresCase: /_ci(_|$)/i.test(collation ?? ''),
      isIdentity: isIdentity === 'true',
      isComputed: isComputed === '1',
    }));
    // A login that may not see a foreign key still sees that there is one, but only from within the table's database.
    const properties = [
      'TableHasForeignRef',
      'TableHasInsertTrigger',
      'TableHasUpdateTrigger',
      'TableHasDeleteTrigger',
    ];
    const [ties = []] = await ask(
      `SELECT ${properties.map((name) => `objectproperty(${objectOf(path)}, '${name}')`).join(', ')} WHERE db_name() = ${text(database)}`,
    );
    return { columns, keys: keys.map(String), isSelfContained: ties.length > 0 && ties.every((tie) => tie === '0') };
  },

  async foreignKeys(ask, path) {
    const { database } = path;
    return foreignKeysIn(
      await ask(`SELECT f.constraint_object_id, own.name, s.name, o.name, other.name FROM ${view(database, 'foreign_key_columns')} f
        JOIN ${view(database, 'columns')} own ON own.object_id = f.parent_object_id AND own.column_id = f.parent_column_id
        JOIN ${view(database, 'columns')} other ON other.object_id = f.referenced_object_id AND other.column_id = f.referenced_column_id
        JOIN ${view(database, 'objects')} o ON o.object_id = f.referenced_object_id
        JOIN ${view(database, 'schemas')} s ON s.schema_id = o.schema_id
        WHERE f.parent_object_id = ${objectOf(path)} ORDER BY 1, f.constraint_column_id`),
    );
  },
};
