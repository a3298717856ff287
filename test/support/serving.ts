import assert from 'node:assert/strict';
import { request, type Agent, type IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { CLI } from '../../scripts/paths';
import { eventually, start } from './command-line';

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

/** A GET where there is no body. */
export function send(url: string, body?: string, headers: Record<string, string> = {}, agent?: Agent) {
  const method = body === undefined ? 'GET' : 'POST';
  return new Promise<Reply>((resolve, reject) => {
    const sent = request(
      url,
      { method, agent, headers: { 'content-type': 'application/json', ...headers } },
      (response) => {
        text(response).then(
          (own) => resolve({ status: response.statusCode!, headers: response.headers, body: own }),
          reject,
        );
      },
    );
    sent.on('error', reject).end(body);
  });
}

/** Starts a program that prints its address once it listens. */
export async function listening(folder: string, args = [CLI, 'serve', '--port', '0'], env = {}) {
  const server = start(process.execPath, args, folder, env);
  await eventually(() => server.output.stdout.includes('\n') || server.child.exitCode !== null);
  assert.match(server.output.stdout, /^http:/, server.output.stderr);
  return { ...server, address: server.output.stdout.trim() };
}
