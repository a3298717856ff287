import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape } from 'node:querystring';
import { Failure, failureOf } from '../../engine/algebra/failure';
import type { Launch } from '../../engine/runtime/launch';
import { Host } from '../../engine/tools/serve/host';
import { MOST_WAITING, Overdue, Overloaded } from '../../engine/tools/serve/lanes';
import { BadMessage } from '../../engine/tools/serve/protocols';
import { Scheduler } from '../../engine/tools/serve/scheduler';
import { describeEvent, placeText, type Happening } from '../../engine/workspace/run-events';
import { dashboard, isPublic } from './dashboard';
import { guardFor, TOKEN_VARIABLE } from './guards';
import { json, mediaTypeOf, Refusal, requireMethod, type Answer } from './http';
import { pollRun, startJob } from './jobs';
import { openApiOf } from './openapi';
import { scorecards } from './scorecards';
import { ServiceRoutes } from './services';
import { SOAP_VERSIONS } from './soap';

const MOST_CONNECTIONS = 1000;
/** For sending a request or taking its reply, and not for working it out. */
const SENDING_MILLISECONDS = 30_000;
const WORKING_SECONDS = 300;

export interface Serving {
  readonly host: string;
  readonly port: number;
  readonly schedules?: boolean;
  /** The seconds that a service may work on one request. */
  readonly timeout?: number;
  /** Then it takes no more requests, and finishes those in hand. The launch's signal cancels them. */
  readonly stop: AbortSignal;
  say(line: string): void;
  onListening(address: string): void;
}

/** Answers for a project's services and jobs until it is stopped. */
export function serve(launch: Launch, serving: Serving): Promise<void> {
  const token = process.env[TOKEN_VARIABLE] || undefined;
  const guard = guardFor(serving.host, token);
  const onEvent = (event: Happening): void => {
    if (event.kind !== 'start' && event.kind !== 'abort') serving.say(describeEvent({ ...event, time: '' }));
  };
  return Host.use(launch, onEvent, async (host) => {
    const scheduler = serving.schedules ? await Scheduler.of(host) : undefined;
    const route = router(host, token !== undefined, serving.timeout ?? WORKING_SECONDS);
    const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
      let own: Answer;
      try {
        guard(request, isPublic(request));
        if (serving.stop.aborted && /^\/(jobs|services)\//.test(request.url ?? ''))
          throw new Refusal(503, 'The server is stopping.');
        own = await route(request);
      } catch (error) {
        const refusal = refusalOf(error, launch, serving);
        own =
          SOAP_VERSIONS.get(mediaTypeOf(request))?.fault(refusal) ??
          json(refusal.status, { error: refusal.message }, refusal.headers);
      }
      const headers = {
        'content-type': own.type,
        'content-length': Buffer.byteLength(own.body),
        'x-content-type-options': 'nosniff',
      };
      response
        .setTimeout(SENDING_MILLISECONDS, () => response.destroy())
        .writeHead(own.status, { ...headers, ...own.headers, ...(serving.stop.aborted && { connection: 'close' }) })
        .end(own.body);
    };
    const timeouts = {
      requestTimeout: SENDING_MILLISECONDS,
      headersTimeout: SENDING_MILLISECONDS,
      connectionsCheckingInterval: 1000,
    };
    const inHand = new Set<Promise<unknown>>();
    const server = createServer(timeouts, (request, response) => {
      const sent = new Promise((resolve) => response.once('close', resolve));
      const done = Promise.all([answer(request, response), sent]).finally(() => inHand.delete(done));
      inHand.add(done);
    });
    server.maxConnections = MOST_CONNECTIONS;
    await once(server.listen(serving.port, serving.host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
      throw new Failure(
        'connection',
        `The server cannot listen on ${serving.host}, port ${serving.port} (${code}). Choose another.`,
      );
    });
    const { address, port } = server.address() as AddressInfo;
    serving.onListening(`http://${address.includes(':') ? `[${address}]` : address}:${port}`);
    await scheduler?.run(serving.stop);
    if (!serving.stop.aborted) await once(serving.stop, 'abort');
    // It goes on listening meanwhile, so that a job can be polled.
    await Promise.all(inHand);
    await host.jobsEnded();
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  });
}

function router(host: Host, hasToken: boolean, timeoutSeconds: number): (request: IncomingMessage) => Promise<Answer> {
  const services = new ServiceRoutes(host, timeoutSeconds);
  return async (request) => {
    const [, kind, name = ''] = /^\/([\w.]*)(?:\/([^/?]+))?\/?(?:\?|$)/.exec(request.url ?? '') ?? [];
    const address = `${request.headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${request.headers.host}`;
    if (kind === 'services') return services.answer(unescape(name), request, address);
    if (kind === 'jobs') return startJob(unescape(name), request, host);
    if (kind === '' || kind === 'dashboard') return dashboard(name, request, host.launch.folder);
    if (kind === 'scorecards') return scorecards(name, request, host);
    if (kind === 'runs') return pollRun(name, request, host);
    if (kind !== 'openapi.json') throw new Refusal(404, 'There is nothing here. /openapi.json lists what there is.');
    requireMethod(request, 'GET');
    return json(200, openApiOf(host, address, hasToken));
  };
}

function refusalOf(error: unknown, { project }: Launch, serving: Serving): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof BadMessage) return new Refusal(400, error.message);
  if (error instanceof Overloaded)
    return new Refusal(503, `${MOST_WAITING} requests are waiting already.`, { 'retry-after': '1' });
  if (error instanceof Overdue) {
    serving.say(`error: ${error.message} Allow more with --timeout.`);
    return new Refusal(504, error.message);
  }
  const failure = failureOf(error);
  serving.say(
    failure
      ? `${failure.place ? `${placeText(project.positionOf(failure.place))}: ` : ''}error: ${failure.message}`
      : `Rowline has a fault: ${String((error as Error).stack)}`,
  );
  return new Refusal(500, failure?.message ?? "Rowline has a fault, which is in the server's log.");
}
