// Runs a command with CASE_DATASTORE set, so that the acceptance cases run on a server: run-cases.ts postgres COMMAND…
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { removeTemporaryFolders } from '../support/folders';
import { obtain, stopServers, type ServerName } from '../support/servers';

async function main(name: string, program: string, ...args: string[]) {
  const server = await obtain(name as ServerName);
  if (!server) throw new Error(`No ${name} server can be installed here.`);
  const desk = createServer(
    (_, response) => void server.fresh().then((settings) => response.end(JSON.stringify(settings))),
  );
  await once(desk.listen(0, '127.0.0.1'), 'listening');
  const script = `http.get('http://127.0.0.1:${(desk.address() as AddressInfo).port}', (answer) => answer.pipe(process.stdout))`;
  const env = { ...process.env, CASE_DATASTORE: `"${process.execPath}" -e "${script}"` };
  [process.exitCode] = await once(spawn(program, args, { env, stdio: 'inherit' }), 'exit');
  desk.close();
}

void main(...(process.argv.slice(2) as [string, string]))
  .finally(() => stopServers())
  .finally(removeTemporaryFolders);
