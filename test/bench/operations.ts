import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { removeTemporaryFolders, temporaryFolder, writeFiles, type Files } from '../support/folders';
import { largeProject } from './large-project';
import { measureIn, race } from './measure';
import { PROJECT } from './workloads';

const FLOW = `steps:
  Orders: { type: source, file: orders.csv, format: Sale }
  Rates: { type: source, table: DWH.rates }
  Rated: { type: lookup, from: Orders, reference: Rates, on: Rates.country = Orders.country, add: { rate: rate } }
  Taxed: { type: query, from: Rated, where: amount > 0, select: { id: id, tax: amount * rate } }
  Load: { type: target, from: Taxed, file: taxes.csv }`;

function projectOf(files: Files) {
  const folder = temporaryFolder();
  writeFiles(folder, files);
  return (...args: string[]) => Object.assign(() => measureIn(folder, CLI, ...args).seconds, { folder });
}

function benchTests() {
  const tests = (test: (n: number) => string) =>
    Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`T${n}.test.yaml`, test(n)]));
  const hello = projectOf({
    ...PROJECT,
    ...tests((n) => `run: Greet\nset: { $p_Name: n${n} }\nexpect: { links: { Words: [{ sender: From n${n} }] } }`),
  });
  race('Tests, hello', [hello('test'), hello('run', 'Hello')], 7, 10, 'Hello');
  const taxes = projectOf({
    ...PROJECT,
    'Sale.format.yaml': "columns: { id: int, country: varchar(2), amount: 'decimal(9,2)' }",
    'DWH.rates.table.yaml': "columns: { country: varchar(2), rate: 'decimal(3,2)' }",
    'Taxes.dataflow.yaml': FLOW,
    ...tests(
      (n) => `run: Taxes
sources: { Orders: "id,country,amount\\n1,DE,${n + 1}00\\n2,DE,-1" }
tables: { DWH.rates: [{ country: DE, rate: 0.19 }] }
expect: { links: { Load: [{ id: 1, tax: ${19 * (n + 1)} }] } }`,
    ),
  });
  race('Tests, lookup', [taxes('test'), hello('run', 'Hello')], 7, 10, 'Hello');
}

function benchHistory() {
  const listing = (runs: number) => {
    const rowline = projectOf(PROJECT);
    const { folder } = rowline();
    mkdirSync(join(folder, '.rowline', 'runs'), { recursive: true });
    const line = (event: object) =>
      `${JSON.stringify({ time: new Date().toISOString(), object: 'Hello', ...event })}\n`;
    for (let run = 1; run < runs; run++)
      writeFileSync(
        join(folder, '.rowline', 'runs', `${run}.jsonl`),
        line({ kind: 'run', version: 4, run }) + line({ kind: 'end', status: 'succeeded', seconds: 1 }),
      );
    rowline('run', 'Hello')();
    return rowline('history');
  };
  race('History', [listing(100_000), listing(1000)], 15, 2, 'of 1,000');
}

function benchAnalysis() {
  const [large, small] = [1000, 100].map((dataflows) => projectOf(largeProject(dataflows)));
  for (const args of [
    ['lineage', 'DWH.daily_7.total'],
    ['docs', '--out', 'site'],
  ])
    race(`${args[0]}, 10× flows`, [large(...args), small(...args)], 3, 11, 'of 100');
}

export function benchOperations(isWanted: (name: string) => boolean) {
  if (isWanted('Tests')) benchTests();
  if (isWanted('History')) benchHistory();
  if (isWanted('Analysis')) benchAnalysis();
  removeTemporaryFolders();
}
