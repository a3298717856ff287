import assert from 'node:assert/strict';
import { refused, Sandbox } from './sandbox';

let sandbox: Sandbox | undefined;

/** Computes expressions over rows that are read from a file, where DuckDB cannot fold them into constants. */
export function computeOver(
  columns: Record<string, string>,
  rows: (string | null)[][],
  expressions: readonly string[],
) {
  const select = Object.fromEntries(expressions.map((expression, at) => [`e${at}`, expression]));
  const field = (value: string | null) => (value === null ? '' : `"${value.replaceAll('"', '""')}"`);
  const steps = { In: { type: 'source', file: 'in.csv', format: 'In' }, Out: { type: 'query', from: 'In', select } };
  return (sandbox ??= new Sandbox())
    .write({
      'In.format.yaml': JSON.stringify({ header: false, columns: { row: 'int', ...columns } }),
      'in.csv': rows.map((row, at) => `${[at, ...row.map(field)].join(',')}\n`).join(''),
      'Flow.dataflow.yaml': JSON.stringify({ steps }),
    })
    .preview('Out');
}

/** A test for each line: an expression, its value as text, and if it matters its type. */
export function evaluates(...cases: [expression: string, value: string | null, type?: string][]) {
  for (const [expression, value, type] of cases) {
    it(`${expression} is ${value}`, async () => {
      const { rows, types } = await computeOver({}, [[]], [expression]);
      assert.deepEqual([rows[0][0], type && types[0]], [value, type]);
    });
  }
}

export function fails(...cases: [expression: string, message: RegExp][]) {
  for (const [expression, message] of cases) {
    it(`${expression} fails`, () => refused(computeOver({}, [[]], [expression]), message));
  }
}
