import { MESSAGE_END, SITE, type FoldParts, type Procedures } from '../dialect';
import { raise } from './basics';

/** An error that is raised, with no other inside its message. */
const RAISED = new RegExp(String.raw`error\(concat\(${SITE}, ((?:(?!${SITE})[^])*?)${MESSAGE_END}\)\)`, 'g');

/** TRY refuses `error()`, because it is volatile. This fails as surely, and also fits every type. */
const FAILING_CAST = `CAST(CAST(concat('', 'x') AS INTEGER) AS "null")`;

/**
 * A loop is `list_reduce` over lists of these sizes, each made only for the rows that go on. A recursive query would be
 * quicker, but can stand neither in a lambda nor in TRY, and would take every row to the limit before it stopped one.
 */
const LOOP_SIZES = '[4, 8, 16, 32, 64, 256, 1024, 4096, 16384, 16384, 32768, 32768]';
const BLOCK = 1024;

export const procedures: Procedures = {
  // TRY lets the error for an unknown time zone through, and that quotes the zone's name.
  raise: (message, fatal) =>
    fatal
      ? `CAST(timezone(concat(${SITE}, ${message}, '<end>'), TIMESTAMP '2000-01-01') AS "null")`
      : raise`${message}`,
  bind,
  loop(name, first, condition, next) {
    const step = (list: string, index: string, body: string, start: string): string =>
      `list_reduce(${list}, lambda ${name}, ${name}_${index}: CASE WHEN ${condition} THEN ${body} ELSE ${name} END, ${start})`;
    return step(LOOP_SIZES, 'size', step(`repeat([true], ${name}_size)`, 'round', next, name), first);
  },
  row: (values) => `struct_pack(${values.map((value, at) => `f${at} := ${value}`).join(', ')})`,
  field: (row, at) => `struct_extract(${row}, 'f${at}')`,
  attempt(value) {
    let quiet = value;
    for (let last = ''; last !== quiet;) [last, quiet] = [quiet, quiet.replace(RAISED, FAILING_CAST)];
    return tried(quiet);
  },
  // Which error it is shows by trying the value with each of them alone.
  fault(value, otherwise) {
    const messages = [...new Set([...value.matchAll(RAISED)].map(([, message = '']) => message))];
    const failsWith = (active: readonly string[]): string =>
      `${tried(value.replace(RAISED, (_, message: string) => (active.includes(message) ? FAILING_CAST : 'NULL')))} IS NULL`;
    const branches = messages.map((message) => ` WHEN ${failsWith([message])} THEN concat(${message})`);
    return `CASE WHEN ${failsWith([])} THEN ${otherwise}${branches.join('')} END`;
  },
  fold,
};

function bind(values: readonly (readonly [name: string, value: string])[], body: string): string {
  if (values.length === 0) return body;
  return `invoke(lambda ${values.map(([name]) => name).join(', ')}: ${body}, ${values.map(([, value]) => value).join(', ')})`;
}

function tried(value: string): string {
  return `TRY(struct_pack(f0 := ${value}))`;
}

/**
 * `list_reduce` gives only the last state, and a recursive query takes 25 microseconds a round. So the first finds the
 * state at the start of each block of rows, and the second then goes through all blocks side by side.
 */
function fold({ input, columns, state, itemName, item, initial, next }: FoldParts): string {
  const parts = [
    `numbered AS MATERIALIZED (SELECT *, row_number() OVER () - 1 AS place FROM ${input})`,
    `items AS MATERIALIZED (SELECT place, ${item} AS ${itemName} FROM numbered)`,
    `blocks AS MATERIALIZED (SELECT place // ${BLOCK} AS block, list(${itemName} ORDER BY place) AS members FROM items GROUP BY 1)`,
    `starts (block, first) AS (SELECT CAST(0 AS BIGINT), ${initial} UNION ALL ` +
      `SELECT block + 1, list_reduce(members, lambda ${state}, ${itemName}: ${next}, first) FROM starts JOIN blocks USING (block))`,
    `states (done, ${state}, is_start) AS (SELECT block * ${BLOCK} - 1, first, true FROM starts UNION ALL ` +
      `SELECT place, ${next}, false FROM states JOIN items ON place = done + 1 WHERE is_start OR (done + 1) % ${BLOCK} <> 0)`,
  ];
  const states = `(SELECT * FROM states WHERE NOT is_start)`;
  return `WITH RECURSIVE ${parts.join(', ')} SELECT ${columns}, ${state} FROM numbered JOIN ${states} ON done = place ORDER BY place`;
}
