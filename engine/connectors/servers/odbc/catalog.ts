import { Failure } from '../../../algebra/failure';
import type { Value } from '../../../algebra/scalar';
import { sameName } from '../../../syntax/names';
import { foreignKeysIn, type Catalog } from '../driver';
import type { OdbcConnection, OdbcError, Result } from './library';
import { sqlTypeOf } from './results';

/** It asks the driver, and no SQL. The positions of the columns are those of ODBC's catalog functions. */
export function catalogOf(connection: OdbcConnection): Catalog {
  return {
    partsOf: ({ schema, name }) => (schema ? [schema, name] : [name]),

    schemas: () => schemasOf(connection),

    async tables(_, __, wanted) {
      // A name is a pattern to the driver, and may heed case.
      const patterns = wanted ? new Set([wanted.name, wanted.name.toUpperCase(), wanted.name.toLowerCase()]) : [null];
      const found = new Map<string, { schema: string; name: string; isView: boolean }>();
      for (const pattern of patterns) {
        for (const [, schema, name, kind] of await rowsOf(
          connection.tables(null, '%', pattern?.replaceAll('\\', '_') ?? '%', 'TABLE,VIEW'),
        ))
          found.set(`${schema}.${name}`, { schema: schema ?? '', name: String(name), isView: kind === 'VIEW' });
      }
      return [...found.values()].filter(
        ({ schema, name }) =>
          !wanted || (sameName(name, wanted.name) && (!wanted.schema || sameName(schema, wanted.schema))),
      );
    },

    async describe(_, { schema, name }) {
      const rows = await rowsOf(connection.columns(null, schema || null, name.replaceAll('\\', '_'), null));
      const keys = await rowsOf(connection.primaryKeys(null, schema || null, name));
      const columns = rows
        .filter((row) => (row[1] ?? '') === schema && row[2] === name)
        .map(([, , , column, dataType, ownName, size, , decimals, , nullable]) => ({
          name: String(column),
          sqlType: sqlTypeOf(
            { dataType: Number(dataType), columnSize: Number(size), decimalDigits: Number(decimals ?? -1) },
            String(ownName),
          ),
          isRequired: nullable === '0',
          isIdentity: / identity$/i.test(ownName ?? ''),
        }));
      return { columns, keys: keys.sort((a, b) => Number(a[4]) - Number(b[4])).map((row) => String(row[3])) };
    },

    async foreignKeys(_, { schema, name }) {
      const rows = await rowsOf(connection.foreignKeys(null, null, null, null, schema || null, name));
      return foreignKeysIn(rows.map((row) => [row[11], row[7], row[1], row[2], row[3]].map((value) => value ?? null)));
    },
  };
}

export async function schemasOf(connection: OdbcConnection): Promise<string[]> {
  return (await rowsOf(connection.tables('', '%', '', null))).map((row) => String(row[1]));
}

async function rowsOf(asking: Promise<Result>): Promise<Value[][]> {
  try {
    return (await asking).map((row) => row.map((value) => (value as string | number | null)?.toString() ?? null));
  } catch (error) {
    throw new Failure(
      'database',
      `The ODBC driver cannot list tables. ${(error as OdbcError).odbcErrors?.[0]?.message ?? (error as Error).message}`,
    );
  }
}
