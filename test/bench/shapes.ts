import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { temporaryFolder, writeFiles, type Files } from '../support/folders';
import { BASE_FILES } from '../support/sandbox';
import { measureIn, race } from './measure';

interface Shape {
  readonly files: Files;
  /** Each is a column of the file that the dataflow Flow writes, by its name, and the sum that it has to have. */
  readonly sums: Record<string, number>;
}

const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const sum = (count: number, value: (at: number) => number) => times(count, value).reduce((a, b) => a + b, 0);
const NUMBERS = { 'N.format.yaml': 'columns: { n: bigint }', 'in.csv': `n\n${times(1000, String).join('\n')}\n` };

function flow(steps: Record<string, object>, file = 'in.csv') {
  const last = Object.keys(steps).at(-1) ?? 'S0';
  const all = {
    S0: { type: 'source', file, format: 'N' },
    ...steps,
    Save: { type: 'target', from: last, file: 'out.csv' },
  };
  return { 'Flow.dataflow.yaml': JSON.stringify({ steps: all }, undefined, 1) };
}

const chain = (count: number, step: (from: string, at: number) => object) =>
  Object.fromEntries(times(count, (at) => [`S${at + 1}`, step(`S${at}`, at)]));

/** 20,000 rows go from a file through a mapping of each column into a table, as an upsert, and into a file. */
function wide(columns: number): Shape {
  const names = times(columns, (at) => `c${at}`);
  const declared = Object.fromEntries(
    names.map((name, at) => [name, ['int', 'varchar(9)', 'decimal(9,2)', 'date'][at % 4]]),
  );
  const mapped = names.map((name, at) => [name, [name, `upper(${name})`, `nvl(${name}, 0)`, `${name} + 1`][at % 4]]);
  const row = (n: number) => names.map((_, at) => [n, `text ${at % 99}`, `${n % 89}.5`, '2026-01-15'][at % 4]).join();
  const steps = {
    Mapped: { type: 'query', from: 'S0', select: Object.fromEntries(mapped) },
    Load: { type: 'target', from: 'Mapped', table: 'DWH.wide', mode: 'upsert' },
    Kept: { type: 'query', from: 'Mapped', where: 'c0 >= 0' },
  };
  return {
    files: {
      'N.format.yaml': JSON.stringify({ columns: declared }),
      'DWH.wide.table.yaml': JSON.stringify({ create: true, keys: ['c0'], columns: declared }),
      'in.csv': `${names.join()}\n${times(20_000, row).join('\n')}\n`,
      ...flow(steps),
    },
    sums: { c0: sum(20_000, (n) => n), [`c${columns - 4 - (columns % 4)}`]: sum(20_000, (n) => n) },
  };
}

/** Every other step filters. */
function long(steps: number): Shape {
  const step = (from: string, at: number) => ({
    type: 'query',
    from,
    select: { n: 'n + 1' },
    ...(at % 2 && { where: 'n >= 0' }),
  });
  return { files: { ...NUMBERS, ...flow(chain(steps, step)) }, sums: { n: sum(1000, (n) => n + steps) } };
}

/** At each level, two steps read one link and are merged again. */
function forked(levels: number): Shape {
  const level = (at: number) => [
    [`A${at}`, { type: 'query', from: `S${at}`, where: 'n % 2 = 0', select: { n: 'n + 1' } }],
    [`B${at}`, { type: 'query', from: `S${at}`, where: 'n % 2 = 1', select: { n: 'n + 1' } }],
    [`S${at + 1}`, { type: 'merge', from: [`A${at}`, `B${at}`] }],
  ];
  const steps = Object.fromEntries(times(levels, level).flat());
  return { files: { ...NUMBERS, ...flow(steps) }, sums: { n: sum(1000, (n) => n + levels) } };
}

/** Each level has a cast and a division, whose checks need their operand more than once. */
function nested(levels: number): Shape {
  const n = times(levels, String).reduce((inner) => `nvl(cast((${inner} + 1) * 2 / 2, 'bigint'), 0)`, 'n');
  const steps = { S1: { type: 'query', from: 'S0', select: { n } } };
  return { files: { ...NUMBERS, ...flow(steps) }, sums: { n: sum(1000, (each) => each + levels) } };
}

function scattered(count: number): Shape {
  const files = times(count, (at) => [`in/${at}.csv`, `n\n${times(10, (n) => at + n).join('\n')}\n`]);
  return {
    files: { ...NUMBERS, ...Object.fromEntries(files), ...flow({}, 'in/*.csv') },
    sums: { n: sum(count, (at) => 10 * at + 45) },
  };
}

const SHAPES: Record<string, [make: (size: number) => Shape, size: number]> = {
  Columns: [wide, 500],
  Steps: [long, 200],
  'Most steps': [long, 990],
  Forks: [forked, 70],
  Nesting: [nested, 20],
  Files: [scattered, 10_000],
};

function runnerOf({ files, sums }: Shape) {
  const folder = temporaryFolder();
  writeFiles(folder, { ...BASE_FILES, ...files });
  const check = Object.entries(sums).map(([name, value]) => `sum(${name}) = ${value}`);
  const sql = `SELECT CASE WHEN NOT (${check.join(' AND ')}) THEN error('The sums are wrong.') END FROM 'out.csv'`;
  return () => {
    const { seconds } = measureIn(folder, CLI, 'run', 'Flow');
    measureIn(folder, join(__dirname, 'by-hand.cjs'), sql);
    return seconds;
  };
}

/** Ten times the size may take 12 times as long. */
export function benchShapes() {
  for (const [name, [make, size]] of Object.entries(SHAPES))
    race(
      `${name}: ${size}`,
      [size, size / 10].map((each) => runnerOf(make(each))),
      3,
      12,
      'a tenth',
    );
}
