import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CLI } from '../../scripts/paths';
import { rowline, start } from '../support/command-line';
import { useMailServer } from '../support/mail-server';
import { Sandbox } from '../support/sandbox';
import { listening, send } from '../support/serving';

/** Each secret starts with this, and ends in what has to be escaped. */
const MARK = 'hush4711';
const secret = (name: string) => `${MARK}-${name} '}+/=`;
const ENV = {
  ...Object.fromEntries(['DB', 'MAIL', 'TOKEN', 'HEADER', 'LOGIN', 'LINEAGE'].map((name) => [name, secret(name)])),
  ROWLINE_SERVE_TOKEN: `${MARK}-of-the-server`,
};
const SET = [
  `Odbc_Password=${MARK}-odbc`,
  `Feed=${MARK}-query`,
  `Api_Token=${MARK}-path`,
  `g_Password=${secret('variable').padEnd(100, 'x')}`,
];
const setting = (...names: string[]) =>
  SET.filter((each) => names.length === 0 || names.includes(each.split('=')[0])).flatMap((each) => ['--set', each]);

/** Stands in for the package `odbc`. A driver may quote its connection string. */
const ODBC = `
  const none = () => Object.assign([], { count: 0, columns: [] });
  exports.connect = async ({ connectionString }) => {
    if (process.env.REFUSE) throw new Error('Login failed for ' + connectionString);
    return { query: async () => none(), tables: async () => none(), close: async () => {} };
  };`;

/** In base64 the mark has three spellings, by where it starts. */
const LEAK = new RegExp(
  `.{0,150}(${[MARK, ...['', '.', '..'].map((lead) => btoa(lead + MARK).slice(lead ? 3 : 0, 10))].join('|')}).{0,50}`,
  'g',
);

describe('secrets', () => {
  let isRefusing = false;
  const [posts, requests] = [[] as string[], [] as string[]];
  const mail = useMailServer({
    onAuth: ({ username, password }, _, done) =>
      isRefusing
        ? done(new Error(`Bad login ${password} ${btoa(`\0${username}\0${password}`)}`))
        : done(null, { user: username }),
  });
  // When it refuses, it repeats all that it was sent.
  const web = createServer(async (request, response) => {
    const sent = [request.url, request.headers.authorization, request.headers['x-key']].join(' ');
    if (request.method === 'POST') posts.push(await text(request));
    requests.push(sent);
    response.statusCode = isRefusing && !request.url?.startsWith('/lineage') ? 403 : 200;
    response.end(isRefusing ? sent : '[{"id":1}]');
  });
  before(() => once(web.listen(0, '127.0.0.1'), 'listening'));
  after(() => web.close().closeAllConnections());

  let project: Sandbox;
  let env: Record<string, string>;
  const command = async (...args: string[]) => {
    const { status, stdout, stderr } = await start(process.execPath, [CLI, ...args], project.folder, {
      ...env,
      REFUSE: isRefusing ? '1' : '',
    }).finished;
    return { status, said: stdout + stderr };
  };
  /** A journal keeps the variables, since a recovery needs them. */
  const written = () =>
    readdirSync(project.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !/recovery|journal/.test(join(entry.parentPath, entry.name)))
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  const assertKept = (...texts: string[]) =>
    assert.deepEqual(
      [...new Set([...texts, ...posts, ...mail.mails.map((each) => each.text), ...written()].join('\n').match(LEAK))],
      [],
    );

  before(() => {
    const address = `http://127.0.0.1:${(web.address() as AddressInfo).port}`;
    env = { ...ENV, HOOK: `${address}/hook/${MARK}` };
    const source = { type: 'source', format: 'Row', retries: 0 };
    const fetching = (keys: object) =>
      JSON.stringify({ steps: { In: { ...source, ...keys }, Out: { type: 'target', from: 'In', file: 'out.csv' } } });
    const echo = 'if (process.env.REFUSE) { console.error(process.argv[1]); process.exit(1); }';
    const steps = [
      { run: 'Bearer' },
      { run: 'Basic' },
      { script: "sql('Other', 'delete from t');" },
      { script: "smtp_to('a@example.com', 'Hello', '', 20, 20);" },
      { script: `exec(get_env('NODE'), '-e', '${echo}', $g_Password);` },
      { script: "if (get_env('REFUSE') = '1') sql('DWH', 'select cast({$g_Password} as int)');" },
    ];
    env.NODE = process.execPath;
    project = new Sandbox({
      'rowline.yaml': JSON.stringify({
        ...JSON.parse(mail.settings({ user: 'etl', password: { env: 'MAIL' } })['rowline.yaml']),
        parameters: { $$Odbc_Password: '', $$Feed: '', $$Api_Token: '' },
        openlineage: { url: `${address}/lineage`, token: { env: 'LINEAGE' }, file: 'lineage.jsonl' },
      }),
      'node_modules/odbc/index.js': ODBC,
      'Other.datastore.yaml': "{ type: odbc, connection: 'DSN=a;Token=[$$Odbc_Password]', password: { env: DB } }",
      'Row.format.yaml': '{ type: json, columns: { id: int } }',
      'Bearer.dataflow.yaml': fetching({
        url: `${address}/rows?api_key=[$$Feed]`,
        token: { env: 'TOKEN' },
        headers: { 'x-key': { secret: 'HEADER' } },
      }),
      'Basic.dataflow.yaml': fetching({
        url: `${address}/[$$Api_Token]/rows`,
        user: 'etl',
        password: { env: 'LOGIN' },
      }),
      'Check.service.yaml': 'run: Checked',
      'Checked.dataflow.yaml': `
        steps:
          In: { type: source, message: Row }
          Q: { type: query, from: In, where: "id = cast($$Api_Token, 'int')" }
          Reply: { type: target, from: Q, message: Row }`,
      'Job.job.yaml': JSON.stringify({
        variables: { $g_Password: 'varchar' },
        notify: [{ on: ['success', 'failure'], email: 'a@example.com', webhook: { env: 'HOOK' } }],
        steps: [
          ...steps.map((step) => ({ try: [step], catch: [{ do: [{ script: 'print(error_message());' }] }] })),
          { script: "if (get_env('REFUSE') = '1') print(cast($g_Password, 'int'));" },
        ],
      }),
    });
  });

  it('are sent, and not shown, by a run that succeeds', async () => {
    const { status, said } = await command('run', 'Job', '--notify', ...setting());
    assert.equal(status, 0, said);
    assert.doesNotMatch(said, /caught|warning/i);
    for (const name of ['TOKEN', 'HEADER', 'LINEAGE', 'query', 'path'])
      assert.match(requests.join(), new RegExp(`${MARK}-${name}`));
    assert.equal(mail.mails.length, 2);
    assertKept(said);
  });

  it('are not shown where servers and programs repeat them', async () => {
    isRefusing = true;
    const { status, said } = await command('run', 'Job', '--notify', ...setting());
    assert.equal(status, 1, said);
    assertKept(said);
    for (const cause of [
      /answered 403/,
      /Login failed/,
      /Bad login/,
      /the status 1/,
      /Could not convert/,
      /does not convert/,
    ])
      assert.match(said, cause);
  });

  it('are in nothing that tells about the project or its runs', async () => {
    const outcomes = await Promise.all([
      command('history', '--json'),
      command('explain', 'Checked', ...setting('Api_Token')),
      command('explain', 'Bearer', ...setting('Feed')),
      command('docs', '--out', 'site'),
      command('bundle', 'Job', '--out', 'job.bundle'),
    ]);
    for (const { status, said } of outcomes) assert.equal(status, 0, said);
    const preview = await command('preview', 'Basic.In', ...setting('Api_Token'));
    assert.match(preview.said, /answered 403/);
    assertKept(preview.said, ...outcomes.map(({ said }) => said));
  });

  it('are in no answer of the server', async () => {
    const server = await listening(project.folder, [CLI, 'serve', '--port', '0', ...setting()], env);
    const ask = (path: string, body?: string, token = ENV.ROWLINE_SERVE_TOKEN) =>
      send(server.address + path, body, { authorization: `Bearer ${token}` });
    const replies = await Promise.all([
      ask('/services/Check', '{"id":1}'),
      ask('/runs/2', undefined, `${MARK}-wrong`),
      ...['/runs/2', '/dashboard/runs', '/dashboard/detail?run=2', '/openapi.json'].map((path) => ask(path)),
    ]).finally(() => server.child.kill());
    assert.deepEqual(
      replies.map(({ status }) => status),
      [500, 401, 200, 200, 200, 200],
    );
    assertKept((await server.finished).stderr, ...replies.map(({ body }) => body));
  });
});

describe('a secret that is written out', () => {
  it('is neither in the site nor in lineage', async () => {
    const source = {
      type: 'source',
      format: 'Row',
      url: `https://localhost/rows?key=${MARK}-url`,
      token: `${MARK}-token`,
    };
    const project = new Sandbox({
      'rowline.yaml': `{ version: 1, parameters: { $$Db_Password: ${MARK}-parameter } }`,
      'DWH.datastore.yaml': `{ type: odbc, connection: 'DSN=a;PWD=${MARK}-odbc', password: ${MARK}-password }`,
      'Row.format.yaml': '{ type: json, columns: { id: int } }',
      'Flow.dataflow.yaml': JSON.stringify({
        parameters: { $p_Token: { type: 'varchar', default: `'${MARK}-default'` } },
        steps: {
          In: { ...source, headers: { 'x-key': `${MARK}-header` } },
          Out: { type: 'target', from: 'In', table: 'DWH.t', mode: 'recreate' },
        },
      }),
      'Job.job.yaml': JSON.stringify({
        variables: { $g_Password: { type: 'varchar', default: `'${MARK}-variable'` } },
        notify: [{ on: 'failure', webhook: `https://localhost/${MARK}-hook` }],
        schedules: { Nightly: { cron: '0 2 * * *', set: { $g_Password: `${MARK}-set` } } },
        steps: [{ run: 'Flow', with: { $p_Token: `'${MARK}-with'` } }],
      }),
    });
    const [lineage, docs] = await Promise.all([
      rowline(project.folder, 'lineage', 'DWH.t.id', '--json'),
      rowline(project.folder, 'docs', '--out', 'site'),
    ]);
    assert.match(lineage.stdout, /localhost\/rows/, lineage.stderr);
    const pages = project.list('site').map((file) => project.read(`site/${file}`));
    assert.deepEqual([lineage.stdout, lineage.stderr, docs.stderr, ...pages].join('\n').match(LEAK), null);
  });

  it('for mail is no conflict with the bundle that has left it out, but another host is', async () => {
    const smtp = { host: 'localhost', from: 'etl@example.com', user: 'etl', password: MARK };
    const settings = JSON.stringify({ version: 1, smtp, configurations: { Prod: { smtp } } });
    const project = new Sandbox({ 'rowline.yaml': settings, 'Job.job.yaml': 'steps: [{ script: print(1); }]' });
    await rowline(project.folder, 'bundle', 'Job', '--out', 'b');
    assert.doesNotMatch(project.read('b'), LEAK);
    const { status, stdout } = await rowline(project.folder, 'import', 'bundle', 'b');
    assert.equal(status, 0, stdout);
    assert.equal(project.read('rowline.yaml'), settings);
    project.write({ 'rowline.yaml': settings.replace('localhost', '127.0.0.1') });
    assert.deepEqual((await rowline(project.folder, 'import', 'bundle', 'b')).stdout.match(/.*conflict/g), [
      'setting,smtp,conflict',
    ]);
  });
});
