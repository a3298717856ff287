import type { Value } from '../../algebra/scalar';
import { counted } from '../../syntax/counted';

type Row = readonly Value[];

const MOST_SHOWN = 20;
/** Finding each row's nearest takes the product of their numbers. */
const MOST_PAIRED = 200;

export interface Difference {
  /** A line for each row that differs. */
  readonly lines: readonly string[];
  /** All rows as text, in one order, for an editor's side-by-side view. */
  readonly expected: string;
  readonly actual: string;
}

/** Undefined where the rows are the same. A row counts as often as it is there. */
export function differenceOf(
  names: readonly string[],
  expected: readonly Row[],
  actual: readonly Row[],
  isOrdered: boolean,
): Difference | undefined {
  const shown = (row: Row): string => names.map((name, at) => `${name}: ${valueText(row[at])}`).join(', ');
  const [missing, surplus] = [without(expected, actual), without(actual, expected)];
  const moved = isOrdered ? expected.findIndex((row, at) => keyOf(row) !== keyOf(actual[at] ?? [])) : -1;
  if (missing.length + surplus.length === 0 && moved < 0) return undefined;
  const free = new Set(surplus);
  const lines = missing.map((row, at) => {
    const near = at < MOST_PAIRED ? nearest(row, free) : undefined;
    if (!near) return `missing:    ${shown(row)}`;
    free.delete(near);
    const cells = names.map(
      (name, own) =>
        `${name}: ${valueText(near[own])}${near[own] === row[own] ? '' : ` (expected ${valueText(row[own])})`}`,
    );
    return `differs:    ${cells.join(', ')}`;
  });
  for (const row of free) lines.push(`unexpected: ${shown(row)}`);
  if (lines.length === 0) lines.push(`out of order from row ${moved + 1}: ${shown(actual[moved] ?? [])}`);
  const whole = (rows: readonly Row[]): string => (isOrdered ? rows.map(shown) : rows.map(shown).sort()).join('\n');
  const rest = lines.length > MOST_SHOWN ? [`and ${counted(lines.length - MOST_SHOWN, 'more row')}`] : [];
  return { lines: [...lines.slice(0, MOST_SHOWN), ...rest], expected: whole(expected), actual: whole(actual) };
}

export function valueText(value: Value = null): string {
  return value === null ? 'NULL' : /^(null|)$|^\s|\s$|[,"\p{Cc}]/iu.test(value) ? JSON.stringify(value) : value;
}

function keyOf(row: Row): string {
  return JSON.stringify(row);
}

function without(rows: readonly Row[], others: readonly Row[]): Row[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return rows.filter((row) => {
    const left = counts.get(keyOf(row)) ?? 0;
    counts.set(keyOf(row), left - 1);
    return left <= 0;
  });
}

/** The one with the most equal values, if those are at least half. */
function nearest(row: Row, others: Iterable<Row>): Row | undefined {
  let [best, most]: [Row | undefined, number] = [undefined, row.length / 2 - 0.25];
  for (const other of others) {
    const equal = row.filter((value, at) => value === other[at]).length;
    if (equal > most) [best, most] = [other, equal];
  }
  return best;
}
