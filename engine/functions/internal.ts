import { asTexts, membersOf } from '../algebra/nested';
import { CLEANSE_IN_SQL, CLEANSED } from '../cleansing/fields';
import type { Translation } from '../sql/dialect';
import { cast, sqlType, text } from '../sql/duckdb/basics';
import { BY_HEADER, nestedConversion, textsIn } from '../sql/duckdb/nested';
import { writeJson } from '../sql/duckdb/write-json';
import { xmlElement } from '../sql/duckdb/write-xml';
import { extreme } from '../sql/servers/aggregates';
import type { ServerTranslation } from '../sql/servers/operand';
import { comparableText } from './similarity';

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
  'ranked list': {
    duckdb: ([item, rank, isItem], type) =>
      `coalesce(list(${item.sql} ORDER BY ${rank.sql}) FILTER (${isItem.sql}), ${cast('[]', type)})`,
  },
  'json text': { duckdb: ([row]) => writeJson(row.sql, row.type, { keyOf: BY_HEADER, isSpelt: true }) },
  'xml text': {
    duckdb([row, name, attributes]) {
      const members = membersOf(row.type);
      const values = members.map((_, at) => `struct_extract(${row.sql}, 'f${at}')`);
      return xmlElement(name.value ?? '', values, members, attributes.value ?? '');
    },
  },
  // A nested row from the JSON of its values' texts.
  'typed texts': { duckdb: ([json], type) => nestedConversion(textsIn(json.sql, type), asTexts(type), type) },
  'comparable text': { duckdb: ([value]) => comparableText(value.sql) },
  'whole quotient': { duckdb: ([a, b], type) => cast(`${a.sql} // ${b.sql}`, type) },
  // The parts of a text, as a row. The runtime lends DuckDB this function.
  [CLEANSED]: {
    duckdb: ([recipe, value, country], type) =>
      `from_json(${CLEANSE_IN_SQL}(${recipe.sql}, ${value.sql}, ${country.sql}), ${text(JSON.stringify(sqlType(type)))})`,
  },
  'url text': { duckdb: ([text]) => `url_encode(${text.sql})` },
  // The first 32 bits of a text's MD5, as a number.
  'text hash': { duckdb: ([text]) => `CAST('0x' || left(md5(${text.sql}), 8) AS BIGINT)` },
};
