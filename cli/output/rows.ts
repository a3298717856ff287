import { pipeline } from 'node:stream/promises';
import { Failure } from '../../engine/algebra/failure';
import { isNested } from '../../engine/algebra/nested';
import type { Value } from '../../engine/algebra/scalar';
import { CSV } from '../../engine/algebra/storage';
import { isNumber, type Type } from '../../engine/algebra/types';
import { fieldText } from '../../engine/connectors/delimited/quoting';
import type { Rows } from '../../engine/runtime/rows';

/** A table on a terminal and CSV elsewhere, unless JSON is asked for. */
export async function printRows(
  rows: Rows,
  { json }: { readonly json?: boolean },
  signal?: AbortSignal,
): Promise<void> {
  const lines = json ? asJson : process.stdout.isTTY ? (await import('./table')).asTable : asCsv;
  try {
    await pipeline(lines(rows), process.stdout, { end: false, signal });
  } catch (error) {
    if (signal?.aborted) throw new Failure('cancelled', 'Cancelled.');
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

async function* asCsv({ columns, batches }: Rows): AsyncGenerator<string> {
  const line = (values: readonly Value[]): string =>
    `${values.map((value) => (value === null ? '' : fieldText(value, CSV))).join(',')}\n`;
  yield line(columns.map(({ name }) => name));
  for await (const batch of batches) yield batch.map(line).join('');
}

async function* asJson({ columns, batches }: Rows): AsyncGenerator<string> {
  const keys = distinct(columns.map(({ name }) => name)).map((name) => JSON.stringify(name));
  const object = (values: readonly Value[]): string =>
    `{${columns.map(({ type }, at) => `${keys[at]}: ${jsonValue(values[at] ?? null, type)}`).join(', ')}}`;
  let count = 0;
  yield '[';
  for await (const batch of batches)
    yield batch.map((values) => `${count++ > 0 ? ',' : ''}\n  ${object(values)}`).join('');
  yield count > 0 ? '\n]\n' : ']\n';
}

/** A number is written with its own digits, and never passes through a JavaScript number. */
function jsonValue(value: Value, type: Type): string {
  const isBare =
    value !== null && (type.kind === 'boolean' || isNested(type) || (isNumber(type) && /^-?\d/.test(value)));
  return isBare ? value : JSON.stringify(value);
}

/** SQL may give two columns one name, and a JSON reader would keep only the last. */
function distinct(names: readonly string[]): string[] {
  const taken = new Set<string>();
  for (const name of names) {
    let key = name;
    for (let number = 2; taken.has(key); number++) key = `${name}_${number}`;
    taken.add(key);
  }
  return [...taken];
}
