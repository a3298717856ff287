import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { Sandbox } from '../support/sandbox';
import { startPostgres } from '../support/servers/postgres';
import { PASSWORD } from '../support/servers/server';
import { closeRace, measureIn, race } from './measure';
import { report } from './report';

const ROWS = 1_000_000;
const ROUNDS = 15;
/** Its goal is close to the noise of one round. */
const PUSHED_ROUNDS = 45;
const COLUMNS =
  'id: bigint, customer: int, day: date, product: varchar(20), quantity: int, price: "decimal(9,2)", note: varchar(40)';

const PROJECT = {
  'Sale.format.yaml': `columns: { ${COLUMNS} }`,
  'DWH.sale.table.yaml': `keys: [id]\ncolumns: { ${COLUMNS} }`,
  'DWH.customer.table.yaml': 'keys: [id]\ncolumns: { id: int, region: varchar(9) }',
  'DWH.total.table.yaml': 'columns: { region: varchar(9), day: date, product: varchar(20), revenue: "decimal(18,2)" }',
  'Load.dataflow.yaml': `steps:
    Sales: { type: source, file: sales.csv, format: Sale }
    Load: { type: target, from: Sales, table: DWH.sale }`,
  'Extract.dataflow.yaml': `steps:
    Sales: { type: source, table: DWH.sale }
    Write: { type: target, from: Sales, file: rowline.csv }`,
  'Pushed.dataflow.yaml': `steps:
    Sales: { type: source, table: DWH.sale }
    Customers: { type: source, table: DWH.customer }
    Totals:
      type: query
      from: Sales
      join: [{ inner: Customers, on: Customers.id = customer }]
      where: quantity > 1
      group_by: [region, day, product]
      select: { region: region, day: day, product: product, revenue: sum(quantity * price) }
    Load: { type: target, from: Totals, table: DWH.total }`,
};

const TABLES = `CREATE TABLE sale (id bigint PRIMARY KEY, customer int, day date, product varchar(20), quantity int, price numeric(9,2), note varchar(40));
  CREATE TABLE customer (id int PRIMARY KEY, region varchar(9)); INSERT INTO customer SELECT n, 'R' || n % 20 FROM generate_series(0, 49999) n;
  CREATE TABLE total (region varchar(9), day date, product varchar(20), revenue numeric(18,2))`;
const PUSHED = `INSERT INTO total SELECT region, day, product, sum(quantity * price)
  FROM sale JOIN customer ON customer.id = customer WHERE quantity > 1 GROUP BY region, day, product`;

const generated = (rows: number) =>
  `\\copy (SELECT n id, n * 7919 % 50000 customer, date '2024-01-01' + (n % 365)::int AS day, 'P-' || n * 31 % 97 product, ` +
  `1 + n % 9 quantity, (n % 9973 / 100.0)::numeric(9,2) price, left(md5(n::text), 20) note ` +
  `FROM generate_series(1::bigint, ${rows}) n) TO sales.csv CSV HEADER`;

export async function benchPostgres() {
  const server = await startPostgres();
  if (!server) throw new Error('PostgreSQL cannot be installed here.');
  try {
    const settings = await server.fresh();
    const { folder } = new Sandbox({ ...PROJECT, 'DWH.datastore.yaml': JSON.stringify(settings) });
    const psql = (sql: string) => {
      const started = performance.now();
      const address = `host=127.0.0.1 port=${String(settings.port)} dbname=${String(settings.database)} user=etl`;
      const env = { ...process.env, PGPASSWORD: PASSWORD, PGDATESTYLE: 'ISO' };
      const ran = spawnSync(join(server.programs!, 'psql'), ['-XAt', address, '-c', sql], {
        cwd: folder,
        env,
        encoding: 'utf8',
      });
      if (ran.status !== 0) throw new Error(`${sql} failed: ${ran.stderr}`);
      return { seconds: (performance.now() - started) / 1000, answer: ran.stdout };
    };
    const run = (...args: string[]) => measureIn(folder, CLI, 'run', ...args);
    const loading = (name: string, table: string, sql: string, goal: number, rounds = ROUNDS, timing = race) => {
      const digests = new Set<string>();
      const afresh = (load: () => { seconds: number }) => () => {
        psql(`TRUNCATE ${table}; CHECKPOINT`);
        const { seconds } = load();
        digests.add(psql(`SELECT count(*), sum(hashtext(t::text)) FROM ${table} t`).answer);
        return seconds;
      };
      timing(`PostgreSQL ${name}`, [afresh(() => run(name)), afresh(() => psql(sql))], rounds, goal, 'psql');
      if (digests.size > 1) throw new Error(`${name} and psql loaded different rows.`);
    };

    psql(TABLES);
    psql(generated(ROWS));
    loading('Load', 'sale', '\\copy sale FROM sales.csv CSV HEADER', 1.5);
    psql('VACUUM ANALYZE');
    race(
      'PostgreSQL Extract',
      [() => run('Extract').seconds, () => psql('\\copy sale TO psql.csv CSV HEADER').seconds],
      ROUNDS,
      1.5,
      'psql',
    );
    const [ours, theirs] = ['rowline.csv', 'psql.csv'].map((file) =>
      readFileSync(join(folder, file), 'utf8').split('\n').sort().join(),
    );
    if (ours !== theirs) throw new Error('Extract and psql wrote different files.');
    loading('Pushed', 'total', PUSHED, 1.1, PUSHED_ROUNDS, closeRace);

    const peaks = [ROWS, 10 * ROWS].map((rows) => {
      psql(generated(rows));
      psql('TRUNCATE sale');
      return ['Load', 'Extract'].map((name) => run(name).megabytes);
    });
    for (const [at, name] of ['Load', 'Extract'].entries()) {
      const [small, large] = peaks.map((each) => each[at]);
      report(`${name}, 10× rows`, `${large.toFixed(0)} MB, against ${small.toFixed(0)} MB`, large / small, 1.5, '×');
    }
  } finally {
    await server.stop();
  }
}
