import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { mock } from 'node:test';
import { Connection } from '../../engine/connectors/duckdb/connection';
import { Host } from '../../engine/tools/serve/host';
import { jsonProtocol } from '../../engine/tools/serve/protocols';
import { example } from '../support/examples';
import { removeTemporaryFolders } from '../support/folders';
import type { Sandbox } from '../support/sandbox';
import { listening, send } from '../support/serving';
import { report } from './report';

const [REQUESTS, CLIENTS, ROUNDS] = [2000, 32, 5];
let sent = 0;
const QUERY = `SELECT postal_code, region FROM (SELECT $1::VARCHAR AS postal_code) LEFT JOIN regions ON postal_code BETWEEN first_code AND last_code`;

/** The example's service, over a thousand ranges of postal codes. */
export async function benchService() {
  const project = example('exchange');
  await project.run('Load_Tables');
  await project.query(`delete from regions;
    insert into regions select lpad((100 * n)::text, 5, '0'), lpad((100 * n + 99)::text, 5, '0'), 'region ' || n from range(1000) t(n)`);
  const byHand = (...args: string[]) => listening(project.folder, [join(__dirname, 'route-by-hand.cjs'), ...args]);
  const servers = [
    await listening(project.folder),
    await byHand(await preparedBy(project), 'as Rowline'),
    await byHand(QUERY),
  ];
  try {
    const seconds: number[][] = servers.map(() => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, { address }] of servers.entries()) seconds[at].push(await ask(address));
    const [ours, same, own] = seconds.map((each) => each.reduce((sum, one) => sum + one));
    report('Service', `${ours.toFixed(2)} s, same query ${same.toFixed(2)} s`, ours / same, 2, '×');
    report('Service, plain join', `${ours.toFixed(2)} s, by hand ${own.toFixed(2)} s`, ours / own, undefined, '×');
  } finally {
    for (const { child } of servers) child.kill();
    await Promise.all(servers.map(({ finished }) => finished));
    removeTemporaryFolders();
  }
}

/** The query that the service prepares. */
async function preparedBy(project: Sandbox) {
  const spy = mock.method(Connection.prototype, 'prepare');
  await Host.use(
    project.launch(),
    () => undefined,
    async (host) => void (await host.answer(jsonProtocol(host.services[0]), '[]', 60, () => true)),
  );
  spy.mock.restore();
  return spy.mock.calls[0].arguments[0];
}

/** Gives the seconds that all requests take. Every reply is checked. */
async function ask(address: string) {
  const [agent, started] = [new Agent({ keepAlive: true }), performance.now()];
  const until = sent + REQUESTS;
  const client = async () => {
    while (sent < until) {
      const number = (sent++ * 7919) % 100_000;
      const code = String(number).padStart(5, '0');
      const { body } = await send(`${address}/services/Region`, JSON.stringify({ postal_code: code }), {}, agent);
      assert.deepEqual(JSON.parse(body), [{ postal_code: code, region: `region ${Math.floor(number / 100)}` }]);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client)).finally(() => agent.destroy());
  return (performance.now() - started) / 1000;
}
