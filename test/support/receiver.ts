import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A server on loopback that keeps the JSON that is posted to it, for the tests of one `describe`. `/refusing` answers 500. */
export function useReceiver() {
  const posts: { body: ReturnType<typeof JSON.parse>; authorization?: string }[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    if (request.url?.startsWith('/refusing')) response.statusCode = 500;
    else posts.push({ body, authorization: request.headers.authorization });
    response.end();
  });
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  beforeEach(() => void posts.splice(0));
  after(() => server.close().closeAllConnections());
  return { posts, address: () => `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
