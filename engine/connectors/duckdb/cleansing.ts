import type { DuckDBConnection, DuckDBVarCharVector } from '@duckdb/node-api';
import type { Cleanser } from '../../cleansing';
import { CLEANSE_IN_SQL, type Recipe } from '../../cleansing/fields';
import { DuckDBScalarFunction, VARCHAR } from './library';

/** Lends DuckDB the parsers, as a function that gives JSON. They are large, and so are loaded only for this. It closes the connection. */
export async function lendParsers(connection: DuckDBConnection): Promise<void> {
  const { cleanserFor } = await import('../../cleansing');
  const cleansers = new Map<string, Cleanser>();
  connection.registerScalarFunction(
    DuckDBScalarFunction.create({
      name: CLEANSE_IN_SQL,
      parameterTypes: [VARCHAR, VARCHAR, VARCHAR],
      returnType: VARCHAR,
      // A NULL has a status too.
      specialHandling: true,
      mainFunction(_, input, output) {
        const [recipes, values, countries] = [0, 1, 2].map((at) => input.getColumnVector(at) as DuckDBVarCharVector);
        const recipe = recipes?.getItem(0) ?? '';
        const cleanse = cleansers.get(recipe) ?? cleanserFor(JSON.parse(recipe) as Recipe);
        cleansers.set(recipe, cleanse);
        for (let row = 0; row < input.rowCount; row++) {
          const parts = cleanse(values?.getItem(row) ?? null, countries?.getItem(row) ?? null);
          output.setItem(row, `{${parts.map((part, at) => `"f${at}":${JSON.stringify(part)}`).join()}}`);
        }
        output.flush();
      },
    }),
  );
  connection.closeSync();
}
