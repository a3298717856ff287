import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { CACHE, CLI } from '../../scripts/paths';
import { benchDataStage } from './datastage';
import { benchDebugger } from './debugging';
import { benchDiagram, benchViewData } from './designer';
import { benchEditing } from './editing';
import { benchFormats } from './formats';
import { measureIn, race } from './measure';
import { benchOperations } from './operations';
import { benchPostgres } from './postgres';
import { benchQuality } from './quality';
import { benchVault } from './vault';
import { report } from './report';
import { benchService } from './service';
import { PREPARE, WAREHOUSE, WORKLOADS } from './warehouse';
import { BY_HAND, GENERATE, PROJECT, ROWS } from './workloads';

const folder = join(CACHE, 'bench');
const wanted = process.argv.slice(2);

const measure = (...args: string[]) => measureIn(folder, ...args);
const byHand = (sql: string) => measure(join(__dirname, 'by-hand.cjs'), sql);

function compare(name: string, sql: string, rounds: number, goal: number | undefined, label = name) {
  race(label, [() => measure(CLI, 'run', name).seconds, () => byHand(sql).seconds], rounds, goal);
}

function compareLoads(name: string) {
  const { rival, result, goal } = WORKLOADS[name];
  const inDatabase = (sql: string) => byHand(`ATTACH 'dwh.duckdb'; USE dwh; ${sql}`);
  const digests = new Set<string>();
  const afresh = (load: () => { seconds: number }) => () => {
    // Flushed, or the load's commit would wait for the copy too.
    fs.writeFileSync(join(folder, 'dwh.duckdb'), fs.readFileSync(join(folder, 'start.duckdb')), { flush: true });
    const { seconds } = load();
    inDatabase(`COPY (SELECT count(*), sum(hash(*COLUMNS(*))) FROM (${result})) TO 'digest.csv' (HEADER false)`);
    digests.add(fs.readFileSync(join(folder, 'digest.csv'), 'utf8'));
    return seconds;
  };
  const theirs = () => ('sql' in rival ? inDatabase(rival.sql) : measure(CLI, 'run', rival.dataflow));
  race(
    name,
    [afresh(() => measure(CLI, 'run', name)), afresh(theirs)],
    goal ? 9 : 3,
    goal,
    'sql' in rival ? undefined : 'inline',
  );
  if (digests.size > 1) throw new Error(`${name} and its rival loaded different rows.`);
}

function checkSameOutput(name: string) {
  const digest = (file: string) =>
    createHash('sha1')
      .update(fs.readFileSync(join(folder, file)))
      .digest('hex');
  if (digest('rowline.csv') !== digest('by-hand.csv')) throw new Error(`${name} and its SQL wrote different files.`);
}

const isWanted = (name: string) => wanted.length === 0 || wanted.includes(name);

async function benchRuns() {
  fs.mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries({ ...PROJECT, ...WAREHOUSE })) fs.writeFileSync(join(folder, file), text);
  byHand(GENERATE);
  const size = Math.round(fs.statSync(join(folder, 'orders.csv')).size / 1e6);
  console.log(`${ROWS.toLocaleString('en')} rows, ${size} MB.`);

  if (isWanted('View_Data')) await benchViewData(folder);
  if (isWanted('Debugger')) await benchDebugger(folder, (...args) => measure(CLI, 'run', ...args).seconds);
  for (const [name, sql] of Object.entries(BY_HAND).filter(([each]) => isWanted(each))) {
    compare(name, sql, 9, 1.5);
    checkSameOutput(name);
  }
  if (isWanted('Sort')) {
    const { seconds, megabytes } = measure(CLI, 'run', 'Sort', '--memory', '256MB');
    checkSameOutput('Sort');
    report('Sort in 256MB', `${seconds.toFixed(2)} s, peak resident`, megabytes, 600, ' MB');
  }
  await benchFormats(folder, isWanted);
  if (isWanted('Windows_1252')) {
    // The file is ASCII, so the SQL can read it as it is.
    fs.appendFileSync(join(folder, 'Order.format.yaml'), '\nencoding: windows-1252');
    compare('Filter_And_Map', BY_HAND.Filter_And_Map, 3, undefined, 'Windows_1252');
    checkSameOutput('Filter_And_Map');
  }
  if (isWanted('Careful')) {
    fs.writeFileSync(join(folder, 'Order.format.yaml'), PROJECT['Order.format.yaml']);
    // DuckDB would take this line for a row of NULLs, so the careful reader has to do the whole file.
    fs.appendFileSync(join(folder, 'orders.csv'), ',,,,,,,\n');
    compare('Filter_And_Map', BY_HAND.Filter_And_Map, 1, undefined, 'Careful');
    checkSameOutput('Filter_And_Map');
  }
  for (const file of ['start.duckdb', 'dwh.duckdb']) fs.rmSync(join(folder, file), { force: true });
  byHand(PREPARE);
  Object.keys(WORKLOADS).filter(isWanted).forEach(compareLoads);
  fs.rmSync(join(folder, 'dwh.duckdb'), { force: true });
  if (isWanted('Hello')) compare('Hello', 'SELECT 1', 15, 3);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}.`);
void (async () => {
  if (
    wanted.length === 0 ||
    wanted.some(
      (name) =>
        ![
          'Editing',
          'Diagram',
          'PostgreSQL',
          'Service',
          'Tests',
          'History',
          'Analysis',
          'Quality',
          'Vault',
          'DSX',
        ].includes(name),
    )
  )
    await benchRuns();
  if (isWanted('PostgreSQL')) await benchPostgres();
  if (isWanted('Service')) await benchService();
  benchOperations(isWanted);
  if (isWanted('Quality')) await benchQuality();
  if (isWanted('Vault')) await benchVault();
  if (isWanted('DSX')) benchDataStage();
  if (isWanted('Diagram')) await benchDiagram();
  if (isWanted('Editing')) await benchEditing();
})();
