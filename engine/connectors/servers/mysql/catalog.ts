import { quoted } from '../../../sql/servers/standard';
import { foreignKeysIn, listedIn, type Catalog, type Path } from '../driver';

/** The server finds a table quickly only by a plain equality, which may ignore case. */
export function named(
  { schema, name }: Pick<Path, 'schema' | 'name'>,
  [ofSchema, ofName] = ['table_schema', 'table_name'],
): string {
  const exactly = (column: string, value: string): string =>
    `${column} = ${quoted(value)} AND CAST(${column} AS BINARY) = CAST(${quoted(value)} AS BINARY)`;
  return `${exactly(ofSchema, schema)} AND ${exactly(ofName, name)}`;
}

/** What others call a schema is a database here. */
export const catalog: Catalog = {
  partsOf: ({ schema, name }) => [schema, name],

  schemas: async (ask) => (await ask('SELECT schema_name FROM information_schema.schemata')).map(String),

  async tables(ask, database, wanted) {
    const schemas = wanted
      ? (await catalog.schemas(ask, database)).filter((schema) => schema.toLowerCase() === wanted.schema.toLowerCase())
      : undefined;
    const conditions = schemas?.map(
      (schema) => `table_schema = ${quoted(schema)} AND lower(table_name) = lower(${quoted(wanted?.name ?? '')})`,
    ) ?? ["table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')"];
    const rows = [];
    for (const condition of conditions) {
      const own = "table_type NOT IN ('SEQUENCE', 'TEMPORARY')";
      rows.push(
        ...(await ask(
          `SELECT table_schema, table_name, table_type LIKE '%VIEW' FROM information_schema.tables WHERE ${condition} AND ${own} ORDER BY 1, 2`,
        )),
      );
    }
    return listedIn(rows);
  },

  async describe(ask, path) {
    const rows = await ask(
      `SELECT column_name, column_type, is_nullable, collation_name, extra FROM information_schema.columns WHERE ${named(path)} ORDER BY ordinal_position`,
    );
    const keys = await ask(
      `SELECT column_name FROM information_schema.statistics WHERE ${named(path)} AND index_name = 'PRIMARY' ORDER BY seq_in_index`,
    );
    const [[engine] = []] = await ask(
      `SELECT e.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine WHERE ${named(path)} AND e.transactions <> 'YES'`,
    );
    const [[referrer] = []] = await ask(
      `SELECT table_name FROM information_schema.referential_constraints WHERE unique_constraint_schema = ${quoted(path.schema)}
        AND referenced_table_name = ${quoted(path.name)} AND NOT (constraint_schema = unique_constraint_schema AND table_name = referenced_table_name)`,
    );
    return {
      referrer: referrer ?? undefined,
      columns: rows.map(([name, sqlType, nullable, collation, extra]) => ({
        name: String(name),
        sqlType: String(sqlType),
        isRequired: nullable === 'NO',
        collation: collation ?? undefined,
        ignoresCase: collation?.endsWith('_ci'),
        isIdentity: /auto_increment/i.test(extra ?? ''),
        isComputed: /(virtual|stored) generated/i.test(extra ?? ''),
      })),
      keys: keys.map(String),
      whyNoLoad: engine
        ? `its engine ${engine} has no transactions, so a failed load could not be undone. Convert it to InnoDB.`
        : undefined,
    };
  },

  foreignKeys: async (ask, path) =>
    foreignKeysIn(
      await ask(`SELECT constraint_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
        FROM information_schema.key_column_usage WHERE ${named(path)} AND referenced_table_name IS NOT NULL ORDER BY 1, ordinal_position`),
    ),
};
