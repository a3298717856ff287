import Ajv from 'ajv';
import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { createClientAsync } from 'soap';
import { eventually, rowline } from '../support/command-line';
import { example } from '../support/examples';
import { tableFile } from '../support/flows';
import type { Files } from '../support/folders';
import { table } from '../support/sandbox';
import { listening, send } from '../support/serving';

const service = (name: string, steps: string, format = 'Place', reply = 'Any') => ({
  [`${name}.service.yaml`]: `run: Do_${name}`,
  [`Do_${name}.dataflow.yaml`]: `steps:\n  In: { type: source, message: ${format} }\n  ${steps}\n  Reply: { type: target, from: Out, message: ${reply} }`,
});

const SERVICES: Files = {
  'Any.format.yaml': 'type: json',
  'Basket.format.yaml': `
    type: xml
    columns:
      id: { type: int, xml: attribute }
      day: date
      lines: { list: true, columns: { price: { type: 'decimal(30,2)', nullable: false }, parts: int } }`,
  ...service(
    'Total',
    `Flat: { type: unnest, from: In, columns: [lines] }\n  Out: { type: query, from: Flat, group_by: [id, day], select: { id: id, day: day, total: sum(price / parts) } }`,
    'Basket',
  ),
  ...service('Slow', "Out: { type: query, from: In, add: { waited: 'sleep(1500)' } }"),
  'Stamp.container.yaml': `
    parameters: { $p_Id: varchar }
    inputs: { Rows: { columns: { postal_code: varchar } } }
    outputs: { Stamped: Q }
    steps: { Q: { type: query, from: Rows, add: { id: $p_Id } } }`,
  ...service('Stamped', 'Out: { type: container, use: Stamp, inputs: { Rows: In }, with: { $p_Id: gen_uuid() } }'),
  'Reload.job.yaml':
    "variables: { $g_Name: varchar }\nsteps:\n  - run: Load_Tables\n  - script: sleep(500); sql('DWH', 'update regions set region = {$g_Name}');",
  'Broken.job.yaml': "variables: { $g_Tries: int }\nsteps: [{ script: raise_exception('No luck'); }]",
};

describe('rowline serve', () => {
  const started: Awaited<ReturnType<typeof listening>>[] = [];
  async function serving(files: Files = {}, env = {}) {
    const project = example('exchange').write({ ...SERVICES, ...files });
    await project.run('Load_Tables');
    const server = await listening(project.folder, undefined, env);
    started.push(server);
    const ask = async (name: string, message: unknown, headers?: Record<string, string>, agent?: Agent) => {
      const { status, body } = await send(
        `${server.address}/${name}`,
        typeof message === 'string' ? message : JSON.stringify(message),
        headers,
        agent,
      );
      return { status, body, json: body.startsWith('<') ? undefined : JSON.parse(body) };
    };
    return { ...server, project, ask };
  }
  let shared: Awaited<ReturnType<typeof serving>>;
  before(async () => (shared = await serving()));
  after(() => Promise.all(started.map(({ child, finished }) => (child.kill('SIGKILL'), finished))));

  it('answers a row, a list of rows, or none', async () => {
    assert.match(shared.address, /^http:\/\/127.0.0.1:/);
    assert.deepEqual((await shared.ask('services/Region', { postal_code: '04109' })).json, [
      { postal_code: '04109', region: 'East' },
    ]);
    const { json } = await shared.ask(
      'services/region',
      ['88131', "0' --", '20095'].map((code) => ({ postal_code: code })),
    );
    assert.deepEqual(
      json.map(({ region }: { region: string }) => region),
      ['South', null, 'North'],
    );
    assert.deepEqual((await shared.ask('services/Region', [])).json, []);
  });

  it('computes anew for each request what may change', async () => {
    const id = async () => (await shared.ask('services/Stamped', { postal_code: '1' })).json[0].id;
    assert.notEqual(await id(), await id());
  });

  it('takes nested messages, in any good spelling, and keeps every digit', async () => {
    const { body } = await shared.ask(
      'services/Total',
      '{"id": "1", "day": "2024.1.2", "lines": [{"price": 1234567890123456789.01, "parts": 1}, {"price": 1e1, "parts": 4}]}',
    );
    assert.equal(body, '[\n{"id":1,"day":"2024-01-02","total":1234567890123456791.51000000}\n]\n');
  });

  for (const [message, error] of [
    ['{"id": 1.5}', /^id: '1.5' is no int/],
    ['[{}, {"lines": [{"price": 1}, {}]}]', /^Row 2: lines\[2\].price: a value is required/],
    ['{"lines": [{"prize": 1}]}', /^lines\[1\].prize: there is no such field. Did you mean 'price'\?$/],
    ['{"id": ', /^This is no JSON/],
    ['['.repeat(5000), /nested 100 levels deep/],
  ] as const)
    it(`refuses ${message.slice(0, 40)} with a 400`, async () => {
      const { status, json } = await shared.ask('services/Total', message);
      assert.equal(status, 400);
      assert.match(json.error, error);
    });

  it('names the step of a dataflow that fails, and goes on', async () => {
    const { status, json } = await shared.ask('services/Total', { lines: [{ price: 1, parts: 0 }] });
    assert.equal(status, 500);
    assert.match(json.error, /Step Out, column total: .*zero/);
    assert.equal((await shared.ask('services/Total', {})).status, 200);
  });

  it('serves a stock SOAP client from its WSDL, faults too', async () => {
    const region = await createClientAsync(`${shared.address}/services/Region?wsdl`);
    const [reply] = await region.RegionAsync({ row: [{ postal_code: '04109' }, { postal_code: '<&>' }] });
    assert.deepEqual(reply, { row: [{ postal_code: '04109', region: 'East' }, { postal_code: '<&>' }] });
    for (const forceSoap12Headers of [false, true]) {
      const total = await createClientAsync(`${shared.address}/services/Total?wsdl`, { forceSoap12Headers });
      const basket = (price: string) => ({
        row: {
          attributes: { id: 7 },
          lines: [
            { price, parts: 1 },
            { price: '2', parts: 1 },
          ],
        },
      });
      assert.deepEqual((await total.TotalAsync(basket('1.5')))[0], { row: [{ id: 7, total: 3.5 }] });
      await assert.rejects(total.TotalAsync(basket('x')), /soap:(Client|Sender).*lines\[1\].price: 'x' is no decimal/s);
    }
    const { status, body } = await shared.ask('services/Region', '<!DOCTYPE a [<!ENTITY b "c">]><a/>', {
      'content-type': 'text/xml',
    });
    assert.deepEqual([status, /<faultstring>(.*?)</.exec(body)?.[1]], [500, 'A SOAP message has no DOCTYPE.']);
    const stray = '<Envelope><Header>a</Header><Body><Region>04109</Region></Body></Envelope>';
    assert.match(
      (await shared.ask('services/Region', stray, { 'content-type': 'text/xml' })).body,
      /A text stands where row has to/,
    );
  });

  it('publishes an OpenAPI that its messages fit', async () => {
    const { paths } = JSON.parse((await send(`${shared.address}/openapi.json`)).body);
    const { requestBody, responses } = paths['/services/Region'].post;
    const fits = (part: typeof requestBody, value: unknown) =>
      new Ajv({ validateFormats: false }).validate(part.content['application/json'].schema, value);
    assert.deepEqual(
      [{ postal_code: '1' }, [{ postal_code: '1' }], {}, { postal_code: '123456' }].map((each) =>
        fits(requestBody, each),
      ),
      [true, true, false, false],
    );
    assert.ok(fits(responses[200], (await shared.ask('services/Region', { postal_code: '0' })).json));
    assert.ok(paths['/jobs/Reload'].post);
  });

  it('gives each of many clients its own rows', async () => {
    const agent = new Agent({ keepAlive: true });
    const client = async (number: number) => {
      for (let turn = 0; turn < 20; turn++) {
        const id = number * 100 + turn;
        const { json } = await shared.ask('services/Total', { id, lines: [{ price: id, parts: 1 }] }, {}, agent);
        assert.deepEqual(json, [{ id, day: null, total: id }]);
      }
    };
    await Promise.all(Array.from({ length: 32 }, (_, number) => client(number))).finally(() => agent.destroy());
  });

  it('refuses other origins and hosts, other media, and what is too large', async () => {
    const statusOf = async (path: string, headers: Record<string, string>, body = '{}') =>
      (await shared.ask(path, body, headers)).status;
    assert.equal(await statusOf('jobs/Broken', { origin: 'http://localhost:1' }), 403);
    assert.equal(await statusOf('jobs/Broken', { host: 'rebound.test' }), 403);
    assert.equal(await statusOf('jobs/Broken', { 'content-type': 'text/plain' }), 415);
    assert.equal((await send(`${shared.address}/jobs/Broken`)).status, 405);
    assert.equal(await statusOf('services/Region', { 'content-length': '4000001' }), 413);
    assert.equal(await statusOf('services/Nope', {}), 404);
  });

  it('needs a token for another address, and then for every request', async () => {
    const { status, stderr } = await rowline(shared.project.folder, 'serve', '--host', '0.0.0.0');
    assert.equal(status, 1);
    assert.match(stderr, /needs a token. Put one in ROWLINE_SERVE_TOKEN/);
    const { ask } = await serving({}, { ROWLINE_SERVE_TOKEN: 'sixteen letters and more' });
    const statuses = ['', 'Bearer other', 'Bearer sixteen letters and more'].map(
      async (authorization) => (await ask('services/Region', [], { authorization })).status,
    );
    assert.deepEqual(await Promise.all(statuses), [401, 401, 200]);
  });

  it('holds no lock while it is idle, and its jobs load what its services read', async () => {
    const { ask, address, project } = await serving();
    const region = async () => (await ask('services/Region', { postal_code: '04109' })).json[0].region;
    const ended = (run: number) =>
      eventually(async () =>
        [JSON.parse((await send(`${address}/runs/${run}`)).body)].find(({ status }) => status !== 'running'),
      );
    assert.equal(await region(), 'East');
    await project.query("update regions set region = 'Outside'");
    assert.equal(await region(), 'Outside');

    const { status, json } = await ask('jobs/Reload', { set: { g_Name: 'Inside' } });
    assert.deepEqual([status, (await ask('jobs/Reload', '')).status], [202, 409]);
    const seen = new Set<string>();
    await Promise.all(
      [1, 2, 3].map(async () => {
        while (!seen.has('Inside')) seen.add(await region());
      }),
    );
    assert.deepEqual(
      [...seen].filter((each) => each !== 'Outside'),
      ['East', 'Inside'],
    );
    assert.equal((await ended(json.run)).status, 'succeeded');
    assert.deepEqual(await project.query('select distinct region from regions'), table('Inside'));

    assert.match((await ended((await ask('jobs/Broken', '')).json.run)).errors[0], /No luck/);
    assert.match((await ask('jobs/Reload', { set: { nope: 1 } })).json.error, /no variable or parameter '\$nope'/);
    assert.match((await ask('jobs/Reload', { set: { $$Out: 'x' } })).json.error, /can set variables, but not \$\$Out/);
    assert.match((await ask('jobs/Broken', { set: { g_Tries: 'x' } })).json.error, /The text set for \$g_Tries/);
  });

  it('lets a service load a table, all or nothing', async () => {
    const { ask, project } = await serving({
      ...tableFile('seen', 'postal_code varchar(5)', ['postal_code']),
      ...service('Note', 'Out: { type: query, from: In }\n  Load: { type: target, from: In, table: DWH.seen }'),
    });
    const statuses = await Promise.all(
      [['1'], ['2'], ['3', '3'], ['4']].map(
        async (codes) =>
          (
            await ask(
              'services/Note',
              codes.map((code) => ({ postal_code: code })),
            )
          ).status,
      ),
    );
    assert.deepEqual(statuses, [200, 200, 500, 200]);
    assert.deepEqual(await project.query('select * from seen order by 1'), table('1', '2', '4'));
  });

  it('refuses at once when its queue is full', async () => {
    const { ask, child } = await serving();
    const replies = Array.from({ length: 400 }, () =>
      ask('services/Slow', { postal_code: '1' }).catch(() => undefined),
    );
    await Promise.any(
      replies.map(async (reply) => assert.match((await reply)?.json.error, /256 requests are waiting/)),
    );
    child.kill('SIGKILL');
  });

  it('finishes the requests in hand on SIGTERM', async function () {
    if (process.platform === 'win32') this.skip();
    const { ask, address, child, finished, output } = await serving({
      ...service(
        'Large',
        `Out: { type: query, from: In, select: { text: "${Array(20).fill("rpad(postal_code, 1000000, 'x')").join(' || ')}" } }`,
      ),
      ...service('Loud', "Out: { type: query, from: In, add: { said: \"print('Here')\", waited: 'sleep(1000)' } }"),
    });
    const reply = ask('services/Loud', { postal_code: '1' });
    await eventually(() => output.stderr.includes('Here'));
    // Its reply is far larger than a socket's buffer, and is not read until the other has come.
    const large = await fetch(`${address}/services/Large`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"postal_code": "1"}',
    });
    child.kill('SIGTERM');
    assert.equal((await reply).status, 200);
    await eventually(async () => (await ask('services/Region', [])).status === 503);
    assert.equal(((await large.json()) as { text: string }[])[0].text.length, 20_000_000);
    assert.equal((await finished).status, 0);
  });
});

describe('a service', () => {
  it('prints its reply to the sample when its dataflow is run', async () => {
    const project = example('exchange');
    await project.run('Load_Tables');
    assert.deepEqual(JSON.parse((await project.run('Find_Region')).printed[0]), [
      { postal_code: '04109', region: 'East' },
    ]);
    assert.match(await project.write(SERVICES).failure('Do_Total'), /Outside a service there is no request/);
  });

  it('needs a dataflow with one request and one reply', () => {
    assert.throws(
      () => example('exchange').write({ 'Bad.service.yaml': 'run: Send_Orders' }).launch(),
      /Send_Orders has 0 such sources and 0 such targets/,
    );
  });
});
