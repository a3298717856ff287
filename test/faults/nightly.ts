import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { tableFile } from '../support/flows';
import type { Files } from '../support/folders';
import { Sandbox } from '../support/sandbox';

const [DAYS, CUSTOMERS, SALES] = [3, 300, 4000];

const lines = (header: string, count: number, line: (at: number) => string) =>
  [header, ...Array.from({ length: count }, (_, at) => line(at)), ''].join('\n');

const DELIVERIES = Array.from({ length: DAYS }, (_, at) => at + 1).flatMap((day) => [
  [`in/customers_${day}.csv`, lines('id,city', CUSTOMERS, (id) => `${id},city ${id % 7 < day ? day : 0}`)],
  [`in/sales_${day}.csv`, lines('sale,id,cents', SALES, (n) => `${day * SALES + n},${n % CUSTOMERS},${n % 97}`)],
]);

/** Most of its dataflows would double rows if they ran twice, and no key would stop them. */
export const NIGHTLY: Files = {
  ...Object.fromEntries(DELIVERIES),
  ...tableFile('customer', 'customer_key int; id int; city varchar(20); valid_from date; valid_to date', [
    'customer_key',
  ]),
  ...tableFile('sale', 'sale int; customer_key int; cents int'),
  ...tableFile('latest', 'id int; cents bigint', ['id']),
  ...tableFile('day', 'day int; sales bigint'),
  'out/count.csv': 'n\n0\n',
  'Customer.format.yaml': 'columns: { id: int, city: varchar(20) }',
  'Sale.format.yaml': 'columns: { sale: int, id: int, cents: int }',
  'Count.format.yaml': 'columns: { n: int }',
  'Nightly.job.yaml': `
    variables: { $g_Day: { type: int, default: 1 }, $g_Sales: bigint }
    steps:
      - while: $g_Day <= ${DAYS}
        do:
          - run: Customers
          - parallel: [{ run: Sales }, { run: Archive }, { run: Latest }]
          - script: $g_Sales = link_rows('Sales', 'Load');
          - run: Close_Day
          - script: $g_Day = $g_Day + 1;
      - run: Report`,
  'Customers.dataflow.yaml': `
    steps:
      Rows: { type: source, file: "in/customers_[$g_Day].csv", format: Customer }
      Changes: { type: table_comparison, from: Rows, table: DWH.customer, keys: [id], generated_key: customer_key }
      Versions:
        type: history_preserving
        from: Changes
        effective: to_date('2026-01-01', 'YYYY-MM-DD') + $g_Day
        valid_from: valid_from
        valid_to: valid_to
      Keyed: { type: key_generation, from: Versions, table: DWH.customer, column: customer_key }
      Load: { type: target, from: Keyed, table: DWH.customer }`,
  'Sales.dataflow.yaml': `
    steps:
      Rows: { type: source, file: "in/sales_[$g_Day].csv", format: Sale }
      Customers: { type: source, table: DWH.customer }
      Keyed:
        type: query
        from: Rows
        join: [{ inner: Customers, on: "Customers.id = Rows.id and year(valid_to) = 9999" }]
        select: { sale: sale, customer_key: customer_key, cents: cents }
        order_by: [sale]
      Load: { type: target, from: Keyed, table: DWH.sale }
      Copy: { type: target, from: Keyed, file: out/sales.csv, mode: append }`,
  'Archive.dataflow.yaml': `
    steps:
      Rows: { type: source, file: "in/sales_[$g_Day].csv", format: Sale }
      Packed: { type: target, from: Rows, file: archive/all.csv.gz, mode: append }
      Columns: { type: target, from: Rows, file: archive/all.parquet, mode: append }
      Daily: { type: target, from: Rows, file: "archive/[$g_Day]/sales.csv" }`,
  'Latest.dataflow.yaml': `
    steps:
      Rows: { type: source, file: "in/sales_[$g_Day].csv", format: Sale }
      Sums: { type: query, from: Rows, group_by: [id], select: { id: id, cents: sum(cents) + $g_Day } }
      Load: { type: target, from: Sums, table: DWH.latest, mode: upsert }`,
  'Close_Day.dataflow.yaml': `
    steps:
      Count: { type: source, file: out/count.csv, format: Count }
      More: { type: query, from: Count, select: { n: n + 1 } }
      Day: { type: query, from: Count, select: { day: $g_Day, sales: $g_Sales } }
      Write: { type: target, from: More, file: out/count.csv }
      Load: { type: target, from: Day, table: DWH.day }`,
  'Report.dataflow.yaml': `
    steps:
      Sales: { type: source, table: DWH.sale }
      Total: { type: query, from: Sales, select: { sales: count(*), cents: sum(cents) } }
      Load: { type: target, from: Total, table: DWH.total, mode: recreate }
      Write: { type: target, from: Total, file: out/total.csv }`,
};

/** Every target's rows, and all else that is in the folders, such as a temporary file. */
export async function outcomeOf(project: Sandbox) {
  const outcome: Record<string, unknown> = {};
  for (const table of ['customer', 'sale', 'latest', 'day', 'total'])
    outcome[table] = (await project.query(`select * from "${table}"`)).map(String).sort();
  const files = readdirSync(project.folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  for (const path of files.map(({ parentPath, name }) => join(parentPath, name))) {
    const name = path.slice(project.folder.length + 1).replaceAll('\\', '/');
    if (/^(\.rowline|in)\/|\.yaml$|^dwh\.duckdb(\.wal)?$/.test(name)) continue;
    outcome[name] = name.endsWith('.parquet')
      ? await new Sandbox().query(`from read_parquet(${project.sqlPath(name)})`)
      : String(name.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
  }
  return outcome;
}

/** The outcome of a run that nothing disturbs. */
export async function soundOutcomeOf(project: Sandbox) {
  const outcome = await outcomeOf(project);
  const cents = Array.from({ length: SALES }, (_, n) => n % 97).reduce((sum, each) => sum + each);
  assert.deepEqual([outcome.total, outcome['out/count.csv']], [[`${DAYS * SALES},${DAYS * cents}`], `n\n${DAYS}\n`]);
  return outcome;
}

export function differences(actual: Record<string, unknown>, expected: Record<string, unknown>) {
  return Object.keys({ ...actual, ...expected }).filter(
    (name) => JSON.stringify(actual[name]) !== JSON.stringify(expected[name]),
  );
}
