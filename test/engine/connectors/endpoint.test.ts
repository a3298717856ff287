import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { secretsOf } from '../../../engine/project/secrets';
import { refused, Sandbox } from '../../support/sandbox';

type Handler = (url: URL, response: ServerResponse, request: IncomingMessage) => unknown;

describe('a source with a URL', () => {
  const servers: Server[] = [];
  afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

  /** What the handler gives is sent as JSON. */
  async function listening(handler: Handler) {
    const asked: string[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url!);
      const body = handler(new URL(request.url!, 'http://localhost'), response, request);
      if (body !== undefined) response.end(JSON.stringify(body));
    });
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { asked, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  }

  async function asking(handler: Handler, keys: object = {}, path = 'value', query = '') {
    const { asked, address } = await listening(handler);
    const steps = {
      In: { type: 'source', url: `${address}/rows${query}`, format: 'Row', ...keys },
      Out: { type: 'target', from: 'In', file: 'out.csv' },
    };
    const project = new Sandbox({
      'Row.format.yaml': JSON.stringify({ type: 'json', path, columns: { id: 'int' } }),
      'Flow.dataflow.yaml': JSON.stringify({ ...(query.includes('[$p') && { parameters: { $p: 'varchar' } }), steps }),
    });
    return { project, asked, ids: async (options = {}) => (await project.rows('In', options)).join() };
  }

  const at = (url: URL, name: string, first = 0) => Number(url.searchParams.get(name) ?? first);
  const rows = (from: number) => [1, 2, 3, 4, 5].slice(from, from + 2).map((id) => ({ id }));
  const next = (from: number) => (from < 4 ? `/rows?from=${from + 2}` : undefined);
  const PAGINGS: Record<string, [Handler, object?, string?]> = {
    'OData 4': [(url) => ({ value: rows(at(url, 'from')), '@odata.nextLink': next(at(url, 'from')) })],
    'OData 2': [(url) => ({ d: { results: rows(at(url, 'from')), __next: next(at(url, 'from')) } }), {}, 'd/results'],
    'the header Link': [
      (url, response) => (
        response.setHeader(
          'link',
          `</rows>; rel="first"${next(at(url, 'from'))?.replace(/.*/, ', <$&>; rel="next"') ?? ''}`,
        ),
        rows(at(url, 'from'))
      ),
      {},
      '',
    ],
    'a link of its own': [
      (url) => ({ value: rows(at(url, 'from')), links: { on: next(at(url, 'from')) ?? null } }),
      { paging: { next: 'links/on' } },
    ],
    'a cursor': [
      (url) => ({ value: rows(at(url, 'after')), last: next(at(url, 'after')) && at(url, 'after') + 2 }),
      { paging: { cursor: 'last', parameter: 'after' } },
    ],
    'a link with an href': [
      (url) => ({
        value: rows(at(url, 'from')),
        _links: at(url, 'from') < 4 ? { next: { href: next(at(url, 'from')) } } : {},
      }),
      { paging: { next: '_links/next' } },
    ],
    'a list of links': [
      (url) => ({
        value: rows(at(url, 'from')),
        links: [{ rel: at(url, 'from') < 4 ? 'next' : 'self', href: next(at(url, 'from')) }],
      }),
      { paging: { next: 'links' } },
    ],
    'a cursor that comes back': [
      (url) => ({ value: rows(at(url, 'after')), last: Math.min(5, at(url, 'after') + 2) }),
      { paging: { cursor: 'last', parameter: 'after' } },
    ],
    'page numbers up to a 404': [
      (url, response) => (
        (response.statusCode = at(url, 'p') > 3 ? 404 : 200),
        { value: rows(2 * at(url, 'p', 1) - 2) }
      ),
      { paging: { page: 'p' } },
    ],
    'page numbers': [(url) => ({ value: rows(2 * at(url, 'page', 1) - 2) }), { paging: { page: 'page' } }],
    offsets: [(url) => ({ value: rows(at(url, '$skip')) }), { paging: { offset: '$skip' } }],
  };
  for (const [how, given] of Object.entries(PAGINGS))
    it(`follows ${how}`, async () => assert.equal(await (await asking(...given)).ids(), '1,2,3,4,5'));

  it('refuses paging that has no end, or that it has not been told of', async () => {
    await refused(
      (await asking(() => ({ value: rows(0) }), { paging: { page: 'p' } })).ids(),
      /page 2\) is a page that has been read before/,
    );
    await refused((await asking(() => ({ value: [], '@odata.nextLink': '/rows' }))).ids(), /read before/);
    await refused(
      (await asking(() => ({ value: rows(0), meta: { has_more: true } }))).ids(),
      /has 'meta\/has_more', so there seem to be more pages/,
    );
  });

  for (const [beside, keys, message] of [
    [{ meta: { pagination: { next: '/2' } } }, {}, /has 'meta\/pagination\/next'/],
    [{ nextRecordsUrl: '/2' }, {}, /has 'nextRecordsUrl'/],
    [{ total_pages: 2 }, {}, /has 'total_pages'/],
    [{ links: [{ rel: 'next', href: '/2' }] }, {}, /has 'links'/],
    [{ links: { next: '/2' } }, { paging: { next: 'link/next' } }, /has 'links\/next'/],
    [{ on: { url: '/2' } }, { paging: { next: 'on' } }, /has no text at 'on'/],
  ] as const)
    it(`does not take a page with ${JSON.stringify(beside)} for the last`, async () =>
      refused((await asking(() => ({ value: rows(0), ...beside }), keys)).ids(), message));

  for (const [status, keys, message] of [
    [200, {}, /page 2\):1: The file is empty/],
    [202, { retries: 0 }, /answered 202/],
    [404, { paging: { page: 'p' } }, /answered 404/],
  ] as const)
    it(`does not take an empty ${status} after a full page for the end`, async () => {
      const handler: Handler = (url, response) =>
        url.search ? void response.writeHead(status).end() : { value: rows(0), '@odata.nextLink': '?2' };
      await refused((await asking(handler, keys)).ids(), message);
    });

  it('has no rows after a 204', async () =>
    assert.equal(await (await asking((_, response) => void response.writeHead(204).end())).ids(), ''));

  it('warns where a total is more than it got', async () => {
    const warnings = async (total: number) =>
      (await (await asking(() => ({ '@odata.count': total, value: rows(0) }))).project.run()).warnings.join();
    assert.match(await warnings(7), /gave 2 rows, but its '@odata.count' is 7/);
    assert.equal(await warnings(2), '');
  });

  it("follows an Atom feed's link", async () => {
    const feed = (id: number) =>
      `<feed><entry><id>${id}</id></entry>${id < 2 ? '<link rel="next" href="rows?a=1&amp;id=2"/>' : ''}</feed>`;
    const { project, ids } = await asking((url, response) => void response.end(feed(at(url, 'id', 1))));
    project.write({ 'Row.format.yaml': '{ type: xml, path: feed/entry, columns: { id: int } }' });
    assert.equal(await ids(), '1,2');
  });

  it('names the page of a bad row, and loads nothing', async () => {
    const { project } = await asking((url) =>
      url.search ? { value: [{ id: 'x' }] } : { value: rows(0), '@odata.nextLink': '?2' },
    );
    assert.match(await project.failure(), /rows \(page 2\):1: id: 'x' is no int/);
    assert.ok(!project.has('out.csv'));
  });

  it('keeps a variable one value', async () => {
    const { ids, asked } = await asking(() => ({ value: [] }), {}, 'value', '?name=[$p]');
    await ids({ set: [['p', 'a&b=/#']] });
    assert.deepEqual(asked, ['/rows?name=a%26b%3D%2F%23']);
  });

  const secret = { secrets: [['API', 's3cret']] } as const;
  it('sends its token to its own server only, and shows it in no message', async () => {
    const keys = { token: { secret: 'API' }, headers: { 'X-Client': 'etl' } };
    const own = await asking(
      (_, __, { headers }) => ({
        value: rows(headers.authorization === 'Bearer s3cret' && headers['x-client'] === 'etl' ? 4 : 0),
      }),
      keys,
    );
    assert.equal(await own.ids(secret), '5');
    assert.deepEqual(secretsOf(own.project.launch().project.sources), ['API']);

    const other = await listening(() => []);
    await refused(
      (await asking(() => ({ value: [], '@odata.nextLink': other.address }), keys)).ids(secret),
      /only its own server is asked/,
    );
    await refused(
      (await asking((_, response) => void response.writeHead(302, { location: other.address }).end(), keys)).ids(
        secret,
      ),
      /only its own server/,
    );
    assert.deepEqual(other.asked, []);

    const echoing = await asking(
      (_, response, { headers }) => ((response.statusCode = 401), headers.authorization),
      keys,
    );
    await refused(echoing.ids(secret), /answered 401 Unauthorized: "Bearer \*\*\*". Check 'token'/);
    assert.equal(echoing.asked.length, 1);
    const escaping = await asking((_, response) => void response.writeHead(400).end('a\\/b\\u002bc a%2Fb%2Bc'), keys);
    await refused(escaping.ids({ secrets: [['API', 'a/b+c']] }), /Bad Request: \*\*\* \*\*\*\.$/);
  });

  it('waits as long as Retry-After says, and tries only so often', async () => {
    const times: number[] = [];
    const patient = await asking((_, response) =>
      times.push(Date.now()) === 1 ? void response.writeHead(429, { 'retry-after': '2' }).end() : { value: rows(4) },
    );
    assert.equal(await patient.ids(), '5');
    assert.ok(times[1] - times[0] >= 1900);

    const busy =
      (wait: string): Handler =>
      (_, response) =>
        void response.writeHead(503, { 'retry-after': wait }).end();
    const down = await asking(busy('0'), { retries: 2 });
    await refused(down.ids(), /answered 503 Service Unavailable. It was asked 3 times/);
    assert.equal(down.asked.length, 3);
    await refused(
      (await asking(busy(new Date(Date.now() + 3_600_000).toUTCString()))).ids(),
      /wants a wait of 3\d\d\d seconds/,
    );
  });

  it('asks again for a page that is cut off, and gives up on one that does not come', async () => {
    const cut = await asking((_, response) => {
      if (cut.asked.length > 1) return { value: rows(4) };
      response.writeHead(200, { 'content-length': 99 }).write('{"value": []}', () => response.destroy());
    });
    assert.equal(await cut.ids(), '5');
    await refused((await asking(() => undefined, { timeout: 1, retries: 0 })).ids(), /did not answer within 1 second/);
  });
});
