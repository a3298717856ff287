import assert from 'node:assert/strict';
import type { Value } from '../../engine/algebra/scalar';
import type { Launch } from '../../engine/runtime/launch';
import type { Sandbox } from '../support/sandbox';

export type Columns = Record<string, string | Record<string, unknown>>;
export type Steps = Record<string, Record<string, unknown>>;

export const json = (value: unknown) => JSON.stringify(value);

export function declare(
  project: Sandbox,
  name: string,
  columns: Columns,
  more: Record<string, unknown> = { create: true },
) {
  project.write({ [`DWH.${name}.table.yaml`]: json({ columns, ...more }) });
}

/** A source of these rows, from a file. */
export function rowsIn(project: Sandbox, name: string, columns: Columns, rows: Value[][]) {
  const field = (value: Value) => (value === null ? '' : `"${value.replaceAll('"', '""')}"`);
  const types = Object.entries(columns).map(([column, type]) => [column, typeof type === 'string' ? type : type.type]);
  project.write({
    [`${name}.csv`]: Buffer.from(rows.map((row, at) => `${[at, ...row.map(field)].join(',')}\n`).join('')),
    [`${name}.format.yaml`]: json({ header: false, columns: { line_: 'int', ...Object.fromEntries(types) } }),
  });
  return {
    [`${name}_File`]: { type: 'source', file: `${name}.csv`, format: name },
    [name]: { type: 'query', from: `${name}_File`, drop: 'line_' },
  };
}

export function flow(project: Sandbox, steps: Steps, more: Record<string, unknown> = {}) {
  return project.write({ 'Flow.dataflow.yaml': json({ steps, ...more }) });
}

/** A dataflow that loads these rows into the table. */
export function loading(
  project: Sandbox,
  table: string,
  columns: Columns,
  rows: Value[][],
  target: Record<string, unknown> = {},
) {
  return flow(project, {
    ...rowsIn(project, 'In', columns, rows),
    Load: { type: 'target', from: 'In', table: `DWH.${table}`, ...target },
  });
}

/** Declares a table, which Rowline makes, and fills it. */
export async function fill(project: Sandbox, table: string, columns: Columns, rows: Value[][], keys: string[] = []) {
  declare(project, table, columns, { create: true, keys });
  await loading(project, table, columns, rows).run();
}

/** The table's rows, sorted by their first values. */
export async function stored(project: Sandbox, table: string, options: Partial<Launch> = {}) {
  const old = project.has('Flow.dataflow.yaml') ? project.read('Flow.dataflow.yaml') : undefined;
  const rows = await flow(project, { Rows: { type: 'source', table: `DWH.${table}` } }).rows('Rows', options);
  if (old) project.write({ 'Flow.dataflow.yaml': old });
  return sorted(rows);
}

export function sorted(rows: Value[][]) {
  const key = (row: Value[]) =>
    row.map((value) => (/^\d+$/.test(value ?? '') ? value!.padStart(20, '0') : json(value))).join();
  return rows.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
}

type Outcome = Awaited<ReturnType<Sandbox['run']>>;

/** The names of a run's statements, each with its step. */
export function statementsOf({ events }: Outcome) {
  return events
    .flatMap((event) => (event.kind === 'finish' ? (event.statements ?? []) : []))
    .map(({ step, name }) => `${step ?? ''} ${name}`.trim());
}

/** No rows came to DuckDB or went from there, but for those of a check. */
export function assertPushed(outcome: Outcome) {
  assert.deepEqual(outcome.texts('note'), []);
  assert.deepEqual(
    statementsOf(outcome).filter((name) => name.endsWith('bulk load')),
    [],
  );
}
