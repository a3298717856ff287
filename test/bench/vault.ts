import assert from 'node:assert/strict';
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { removeTemporaryFolders } from '../support/folders';
import { Sandbox } from '../support/sandbox';
import { generated } from '../support/vaults';
import { measureIn, race } from './measure';

const ATTRIBUTES = ['status', 'ordered_on', 'amount', 'note'];
const TABLES = ['hub_order', 'hub_customer', 'lnk_placed', 'sat_details'];

/** The second day has changed a tenth of the rows, and has a tenth more. */
const orders = (day: number) => `COPY (
  SELECT i AS id, hash(i) % 100000 AS customer, CASE WHEN ${day} = 2 AND i % 10 = 0 THEN 'sent' ELSE 'open' END AS status,
    DATE '2020-01-01' + CAST(i % 1500 AS INTEGER) AS ordered_on, CAST(hash(i, 1) % 100000 / 100 AS DECIMAL(9,2)) AS amount, 'note ' || i % 977 AS note
  FROM range(${day === 1 ? 1_000_000 : 1_100_000}) t (i)) TO 'orders_${day}.csv'`;

const hash = (...columns: string[]) =>
  `md5(concat(${columns.map((name) => `length(${name}::VARCHAR), ':', ${name}`).join(', ')}))`;
const STAMP = 'load_date TIMESTAMP NOT NULL, record_source VARCHAR NOT NULL';

/** It makes the same rows, but looks for no conflict and no missing key, and keeps no checksum. */
const byHand = (day: number) => {
  const stamp = `TIMESTAMP '2024-01-0${day}', 'Orders'`;
  const hub = (name: string, column: string) => `
    CREATE TABLE IF NOT EXISTS hub_${name} (${name}_hk VARCHAR PRIMARY KEY, id INTEGER, ${STAMP});
    INSERT INTO hub_${name} SELECT DISTINCT ${name}_hk, s.${column}, ${stamp} FROM stage s ANTI JOIN hub_${name} USING (${name}_hk);`;
  return `ATTACH 'hand.duckdb'; USE hand;
    CREATE OR REPLACE TABLE stage AS SELECT *, ${hash('order_hk', 'customer_hk')} AS placed_hk FROM (
      SELECT *, ${hash('id')} AS order_hk, ${hash('customer')} AS customer_hk, ${hash(...ATTRIBUTES)} AS hash_diff
      FROM read_csv('orders_${day}.csv', header = true, auto_detect = false,
        columns = { id: 'INTEGER', customer: 'INTEGER', status: 'VARCHAR', ordered_on: 'DATE', amount: 'DECIMAL(9,2)', note: 'VARCHAR' }));
    ${hub('order', 'id')} ${hub('customer', 'customer')}
    CREATE TABLE IF NOT EXISTS lnk_placed (placed_hk VARCHAR PRIMARY KEY, order_hk VARCHAR NOT NULL, customer_hk VARCHAR NOT NULL, ${STAMP});
    INSERT INTO lnk_placed SELECT DISTINCT placed_hk, order_hk, customer_hk, ${stamp} FROM stage ANTI JOIN lnk_placed USING (placed_hk);
    CREATE TABLE IF NOT EXISTS sat_details (order_hk VARCHAR, ${STAMP}, hash_diff VARCHAR NOT NULL, status VARCHAR, ordered_on DATE,
      amount DECIMAL(9,2), note VARCHAR, PRIMARY KEY (order_hk, load_date));
    INSERT INTO sat_details SELECT DISTINCT order_hk, ${stamp}, hash_diff, ${ATTRIBUTES.join(', ')} FROM stage ANTI JOIN (
      SELECT order_hk, hash_diff FROM sat_details JOIN (SELECT order_hk, max(load_date) AS load_date FROM sat_details GROUP BY 1) USING (order_hk, load_date)
    ) USING (order_hk, hash_diff);`;
};

export async function benchVault() {
  const project = new Sandbox({
    'Order.format.yaml':
      'columns: { id: int, customer: int, status: varchar(9), ordered_on: date, amount: "decimal(9,2)", note: varchar(20) }',
    'Shop.vault.yaml': `
      datastore: DWH
      variables: { $g_Day: int }
      load_date: cast('2024-01-01', 'date') + $g_Day - 1
      sources: { Orders: { file: 'orders_[$g_Day].csv', format: Order, keys: { Order: id, Customer: customer } } }
      hubs: { Order: { key: { id: int } }, Customer: { key: { id: int } } }
      links: { Placed: { hubs: [Order, Customer], from: Orders } }
      satellites: { Details: { of: Order, from: Orders, columns: [${ATTRIBUTES.join(', ')}] } }`,
  });
  generated(project);
  const path = (file: string) => join(project.folder, file);
  const sql = (text: string) => measureIn(project.folder, join(__dirname, 'by-hand.cjs'), text).seconds;
  sql(`${orders(1)}; ${orders(2)}`);

  for (const day of [1, 2]) {
    const from = (file: string, work: () => number) => () => {
      if (day === 1) rmSync(path(file), { force: true });
      else copyFileSync(path(`first.${file}`), path(file));
      return work();
    };
    const ours = from(
      'dwh.duckdb',
      () => measureIn(project.folder, CLI, 'run', 'Load_Shop', '--set', `g_Day=${day}`).seconds,
    );
    race(
      day === 1 ? 'Vault, first load' : 'Vault, next load',
      [ours, from('hand.duckdb', () => sql(byHand(day)))],
      5,
      1.5,
    );
    for (const file of day === 1 ? ['dwh.duckdb', 'hand.duckdb'] : []) copyFileSync(path(file), path(`first.${file}`));
  }
  const sums = (database: string) =>
    TABLES.map((name) => `SELECT sum(hash(t)) FROM ${database}${name} t WHERE record_source = 'Orders'`).join(
      ' UNION ALL ',
    );
  assert.deepEqual(
    await project.query(sums('')),
    await project.query(`ATTACH ${project.sqlPath('hand.duckdb')} (READ_ONLY); ${sums('hand.')}`),
  );
  removeTemporaryFolders();
}
