import { identifier } from '../../../sql/dialect';
import { quoted } from '../../../sql/servers/standard';
import { listedIn, type Catalog, type Path } from '../driver';

/** Every name is in lower case here. */
function named({ schema, name }: Pick<Path, 'schema' | 'name'>): string {
  return `table_schema = ${quoted(schema.toLowerCase())} AND table_name = ${quoted(name.toLowerCase())}`;
}

function view(database: string, name: string): string {
  return `${identifier(database)}.information_schema.${name}`;
}

/** Trino knows no keys. */
export const catalog: Catalog = {
  partsOf: ({ database, schema, name }) => [database, schema, name],

  schemas: async (ask, database) => (await ask(`SELECT schema_name FROM ${view(database, 'schemata')}`)).map(String),

  async tables(ask, database, wanted) {
    const where = wanted ? named(wanted) : "table_schema <> 'information_schema'";
    return listedIn(
      await ask(
        `SELECT table_schema, table_name, if(table_type = 'VIEW', 1, 0) FROM ${view(database, 'tables')} WHERE ${where} ORDER BY 1, 2`,
      ),
    );
  },

  async describe(ask, path) {
    const rows = await ask(
      `SELECT column_name, data_type, is_nullable FROM ${view(path.database, 'columns')} WHERE ${named(path)} ORDER BY ordinal_position`,
    );
    return {
      columns: rows.map(([name, sqlType, nullable]) => ({
        name: String(name),
        sqlType: String(sqlType),
        isRequired: nullable === 'NO',
      })),
      keys: [],
    };
  },

  foreignKeys: () => Promise.resolve([]),
};
