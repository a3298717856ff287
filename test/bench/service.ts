import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { example } from '../support/examples';
import { removeTemporaryFolders } from '../support/folders';
import { listening, send } from '../support/serving';
import { median, report } from './report';

const [REQUESTS, CLIENTS, ROUNDS] = [10_000, 32, 3];
const QUERY = `SELECT postal_code, region FROM (SELECT $1::VARCHAR AS postal_code) LEFT JOIN regions ON postal_code BETWEEN first_code AND last_code`;

/** The example's service, over a thousand ranges of postal codes. */
export async function benchService() {
  const project = example('exchange');
  await project.run('Load_Tables');
  await project.query(`delete from regions;
    insert into regions select lpad((100 * n)::text, 5, '0'), lpad((100 * n + 99)::text, 5, '0'), 'region ' || n from range(1000) t(n)`);
  const servers = [
    await listening(project.folder),
    await listening(project.folder, [join(__dirname, 'route-by-hand.cjs'), QUERY]),
  ];
  try {
    const rounds: number[][] = [];
    while (rounds.length < ROUNDS) rounds.push([await ask(servers[0].address), await ask(servers[1].address)]);
    const [ours, theirs] = [0, 1].map((side) => median(rounds.map((pair) => pair[side])));
    report('Service', `${ours.toFixed(2)} s, by hand ${theirs.toFixed(2)} s`, ours / theirs, 2, '×');
  } finally {
    for (const { child } of servers) child.kill();
    await Promise.all(servers.map(({ finished }) => finished));
    removeTemporaryFolders();
  }
}

/** Gives the seconds that all requests take. Every reply is checked. */
async function ask(address: string) {
  const [agent, started] = [new Agent({ keepAlive: true }), performance.now()];
  let sent = 0;
  const client = async () => {
    while (sent < REQUESTS) {
      const number = (sent++ * 7919) % 100_000;
      const code = String(number).padStart(5, '0');
      const { body } = await send(`${address}/services/Region`, JSON.stringify({ postal_code: code }), {}, agent);
      assert.deepEqual(JSON.parse(body), [{ postal_code: code, region: `region ${Math.floor(number / 100)}` }]);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client)).finally(() => agent.destroy());
  return (performance.now() - started) / 1000;
}
