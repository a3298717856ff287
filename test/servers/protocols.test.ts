import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { TLSSocket } from 'node:tls';
import type { ServerSettings } from '../../engine/connectors/servers/driver';
import { driver as mysql } from '../../engine/connectors/servers/mysql/driver';
import { driver as trino } from '../../engine/connectors/servers/trino/driver';
import { temporaryFolder } from '../support/folders';
import { cannotRun } from '../support/needs';
import { listening } from '../support/relay';

const settingsOf = (port: number, more: Partial<ServerSettings>) =>
  ({ host: '127.0.0.1', port, database: 'd', user: 'etl', password: () => undefined, ...more }) as ServerSettings;

describe("MySQL's certificate, where the host is an IP address", () => {
  const SSL_REQUEST_BYTES = 36;
  const packet = (number: number, body: string) =>
    Buffer.concat([Buffer.from([body.length, 0, 0, number]), Buffer.from(body, 'latin1')]);
  const CAPABLE = `\x00\x8a\x2d\x02\x00\x08\x00\x15${'\0'.repeat(10)}`;
  const GREETING = packet(0, `\x0a8.0.0\0\x01\0\0\0saltsalt\0${CAPABLE}saltsaltsalt\0mysql_native_password\0`);

  /** The server refuses each login that reaches it. */
  async function assertRefused(test: Mocha.Context, name: string, expected: RegExp) {
    const folder = temporaryFolder();
    const [key, certificate] = [join(folder, 'server.key'), join(folder, 'server.crt')];
    const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', certificate];
    if (spawnSync('openssl', [...request, '-subj', '/CN=test', '-addext', `subjectAltName=${name}`]).error)
      cannotRun(test, 'openssl is missing.');
    const greet = (socket: Socket) => {
      socket.write(GREETING);
      socket.once('readable', () => {
        socket.read(SSL_REQUEST_BYTES);
        const secure = new TLSSocket(socket, {
          isServer: true,
          key: readFileSync(key),
          cert: readFileSync(certificate),
        });
        secure
          .on('error', () => undefined)
          .once('data', () => secure.end(packet(3, '\xff\x15\x04#28000Got the login')));
      });
    };
    await listening(greet, (port) =>
      assert.rejects(mysql.connect(settingsOf(port, { tls: 'verify', certificate }), 'user'), expected),
    );
  }

  it('is taken if it names that address', function () {
    return assertRefused(this, 'IP:127.0.0.1', /Got the login/);
  });

  it('is not taken for naming localhost', function () {
    return assertRefused(this, 'DNS:localhost', /does not match/);
  });
});

describe("Trino's session", () => {
  it('keeps properties, roles and prepared statements until they are cleared', async () => {
    const answers: Record<string, Record<string, string | string[]>> = {
      set: {
        'X-Trino-Set-Session': ['a=1', 'b=2'],
        'X-Trino-Set-Role': 'hive=ROLE%7Badmin%7D',
        'X-Trino-Added-Prepare': 'q=SELECT+1',
      },
      clear: { 'X-Trino-Clear-Session': 'a', 'X-Trino-Deallocated-Prepare': 'q' },
    };
    let seen: IncomingHttpHeaders = {};
    const server = createServer((request, response) => {
      seen = request.headers;
      void text(request).then((sql) => response.writeHead(200, answers[sql]).end('{}'));
    });
    await listening(
      (socket) => server.emit('connection', socket),
      async (port) => {
        const wire = await trino.connect(settingsOf(port, { tls: 'off' }), 'user');
        const sentAfter = async (sql: string) => {
          for (const each of [sql, 'SELECT 1']) await wire.send(each);
          return ['session', 'role', 'prepared-statement'].map((name) => seen[`x-trino-${name}`]);
        };
        assert.deepEqual(await sentAfter('set'), ['a=1,b=2', 'hive=ROLE%7Badmin%7D', 'q=SELECT+1']);
        assert.deepEqual(await sentAfter('clear'), ['b=2', 'hive=ROLE%7Badmin%7D', undefined]);
        await wire.close();
      },
    );
  });
});

describe('a gateway before Trino', () => {
  it('is asked again after the time that it names, unless that is too long', async () => {
    const waits = ['1', undefined, '3600'];
    const times: number[] = [];
    const server = createServer((_, response) => {
      const wait = waits[times.push(Date.now()) - 1];
      response.writeHead(wait ? 429 : 200, wait ? { 'Retry-After': wait } : {}).end('{}');
    });
    await listening(
      (socket) => server.emit('connection', socket),
      async (port) => {
        const wire = await trino.connect(settingsOf(port, { tls: 'off' }), 'user');
        assert.ok(times[1] - times[0] >= 990);
        await assert.rejects(wire.send('SELECT 1'), /429/);
        assert.equal(times.length, 3);
        await wire.close();
      },
    );
  });
});
