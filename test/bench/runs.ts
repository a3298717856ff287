import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { temporaryFolder, writeFiles } from '../support/folders';
import { benchDebugger } from './debugging';
import { benchViewData } from './designer';
import { benchFormats } from './formats';
import { measureIn, race } from './measure';
import { report } from './report';
import { DIMENSION_ROWS, dimensionOf, PREPARE, WAREHOUSE, WORKLOADS } from './warehouse';
import { BY_HAND, generating, PROJECT, ROWS } from './workloads';

const folder = temporaryFolder('rowline-');
const measure = (...args: string[]) => measureIn(folder, ...args);
const byHand = (sql: string) => measure(join(__dirname, 'by-hand.cjs'), sql);
const remove = (...files: string[]) => files.forEach((file) => fs.rmSync(join(folder, file), { force: true }));

/** A DuckDB file is flushed, or the load's commit would wait for the copy too. */
function startAfresh() {
  fs.writeFileSync(join(folder, 'dwh.duckdb'), fs.readFileSync(join(folder, 'start.duckdb')), { flush: true });
}

function compare(
  name: string,
  theirs: () => { seconds: number },
  rounds: number,
  goal?: number,
  label = name,
  rival?: string,
) {
  race(label, [() => measure(CLI, 'run', name).seconds, () => theirs().seconds], rounds, goal, rival);
  checkSameOutput(label);
}

function compareLoads(name: string) {
  const { rival, result, goal } = WORKLOADS[name];
  const inDatabase = (sql: string) => byHand(`ATTACH 'dwh.duckdb'; USE dwh; ${sql}`);
  const digests = new Set<string>();
  const afresh = (load: () => { seconds: number }) => () => {
    startAfresh();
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
  if (digest('rowline.csv') !== digest('by-hand.csv')) throw new Error(`${name} and its rival wrote different files.`);
}

function comparePeers(name: string) {
  compare(name, () => measure(join(__dirname, 'polars.cjs'), name), 3, undefined, name, 'Polars');
  const streams = () => measure('--max-old-space-size=8000', join(__dirname, 'streams.cjs'), name);
  compare(name, streams, 1, undefined, name, 'streams');
}

function compareSlowReaders(isWanted: (name: string) => boolean) {
  const sql = () => byHand(BY_HAND.Filter_And_Map);
  // The file is ASCII, so the SQL can read it as it is.
  writeFiles(folder, { 'Order.format.yaml': `${PROJECT['Order.format.yaml']}\nencoding: windows-1252` });
  if (isWanted('Windows_1252')) compare('Filter_And_Map', sql, 3, undefined, 'Windows_1252');
  writeFiles(folder, PROJECT);
  // DuckDB would take this line for a row of NULLs, so the careful reader has to do the whole file.
  fs.appendFileSync(join(folder, 'orders.csv'), ',,,,,,,\n');
  if (isWanted('Careful')) compare('Filter_And_Map', sql, 1, undefined, 'Careful');
}

/** Spilling to the disk is work too, so ten times the rows may take 25 times as long. */
function compareSizes() {
  const names = [...Object.keys(BY_HAND), 'Type_2'];
  const [small, large] = [1, 10].map((factor) => {
    remove('start.duckdb');
    byHand(`${generating(factor * ROWS)}; ${dimensionOf(factor * DIMENSION_ROWS)}`);
    startAfresh();
    return names.map((name) => (remove('rowline.csv'), measure(CLI, 'run', name, '--memory', '512MB')));
  });
  for (const [at, name] of names.entries()) {
    const [{ seconds, megabytes }, tenth] = [large[at], small[at]];
    report(
      `${name}, 10×`,
      `${seconds.toFixed(1)} s, against ${tenth.seconds.toFixed(2)} s`,
      seconds / tenth.seconds,
      25,
      '×',
    );
    report(
      `${name}, 10×`,
      `${megabytes.toFixed(0)} MB, against ${tenth.megabytes.toFixed(0)} MB`,
      megabytes / tenth.megabytes,
      1.5,
      '×',
    );
  }
}

export const RUNS = [
  ...[
    'View_Data',
    'Debugger',
    'Peers',
    'JSON_Lines',
    'Fixed',
    'XML',
    'Excel',
    'Windows_1252',
    'Careful',
    'Hello',
    'Tenfold',
  ],
  ...Object.keys({ ...BY_HAND, ...WORKLOADS }),
];

/** The lines that share the generated orders and customers. */
export async function benchRuns(isWanted: (name: string) => boolean) {
  writeFiles(folder, { ...PROJECT, ...WAREHOUSE });
  byHand(generating(ROWS));
  console.log(
    `${ROWS.toLocaleString('en')} rows, ${Math.round(fs.statSync(join(folder, 'orders.csv')).size / 1e6)} MB.`,
  );
  if (isWanted('Hello'))
    race('Hello', [() => measure(CLI, 'run', 'Hello').seconds, () => byHand('SELECT 1').seconds], 15, 3);
  for (const [name, sql] of Object.entries(BY_HAND)) if (isWanted(name)) compare(name, () => byHand(sql), 9, 1.5);
  if (isWanted('Sort')) {
    const { seconds, megabytes } = measure(CLI, 'run', 'Sort', '--memory', '256MB');
    checkSameOutput('Sort');
    report('Sort in 256MB', `${seconds.toFixed(2)} s, peak resident`, megabytes, 600, ' MB');
  }
  if (isWanted('Peers')) Object.keys(BY_HAND).forEach(comparePeers);
  if (isWanted('View_Data')) await benchViewData(folder);
  if (isWanted('Debugger')) await benchDebugger(folder, (...args) => measure(CLI, 'run', ...args).seconds);
  await benchFormats(folder, isWanted);
  compareSlowReaders(isWanted);
  const loads = Object.keys(WORKLOADS).filter(isWanted);
  if (loads.length > 0) byHand(PREPARE);
  loads.forEach(compareLoads);
  if (isWanted('Tenfold')) compareSizes();
}
