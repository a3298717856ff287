import type { Translation } from '../sql/dialect';
import { extreme } from '../sql/servers/aggregates';
import type { ServerTranslation } from '../sql/servers/operand';

/** What steps and other functions are made of. Each name has a blank, so no expression can call one. */
export const INTERNAL_FUNCTIONS: Readonly<
  Record<string, { readonly duckdb: Translation; readonly server?: ServerTranslation }>
> = {
  'lower median': { duckdb: ([value]) => `quantile_disc(${value.sql}, 0.5)` },
  // One of the group's values, and NULL only if all are.
  'some value': {
    duckdb: ([value]) => `any_value(${value.sql})`,
    server: ([value], _, dialect) => extreme('min', value, false, dialect),
  },
  'joined texts': {
    duckdb: ([text, between, order]) => `string_agg(${text.sql}, ${between.sql} ORDER BY ${order.sql})`,
  },
  // The first 32 bits of a text's MD5, as a number.
  'text hash': { duckdb: ([text]) => `CAST('0x' || left(md5(${text.sql}), 8) AS BIGINT)` },
};
