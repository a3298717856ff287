import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../algebra/failure';
import { counted } from '../../syntax/counted';
import { concealed, keysIn } from '../concealed';
import { stopIfCancelled, type Supervision } from '../duckdb/connection';
import { MOST_WAIT_SECONDS, secondsAsked } from '../retry-after';

const MOST_PAGE_BYTES = 200_000_000;
const MOST_REDIRECTS = 5;
const FIRST_WAIT_SECONDS = 0.5;
/** 202 says that the rows are not ready yet. */
const PASSING = [202, 408, 429, 500, 502, 503, 504];

export interface Asking extends Supervision {
  readonly headers: readonly [name: string, value: string][];
  /** What no message may show, even if the server repeats it. */
  readonly secrets: readonly string[];
  readonly retries: number;
  readonly timeoutSeconds: number;
  /** Set where a 404 says that the page before was the last. */
  readonly mayBePastEnd?: boolean;
  readonly onRetry: (message: string) => void;
}

export interface Page {
  /** Where it came from, after any redirect. */
  readonly url: URL;
  readonly headers: Headers;
  readonly body: Buffer;
}

/** Without its query, which may hold a key. */
export function shownUrl({ origin, pathname }: URL): string {
  return origin + pathname;
}

/** The address that a server points to. The headers are sent there too, so it has to be that server's own. */
export function followed(link: string, from: URL): URL {
  const url = URL.canParse(link, from.href) ? new URL(link, from) : undefined;
  if (url?.origin === from.origin && !url.username && !url.password) return url;
  throw new Failure(
    'connection',
    `${shownUrl(from)} points to ${url?.origin ?? 'no address'}, and only its own server is asked. Check 'url' and 'paging'.`,
  );
}

/** Gives undefined where the server says that there are no rows. */
export async function getPage(url: URL, asking: Asking): Promise<Page | undefined> {
  for (let tries = 1; ; tries++) {
    const outcome = await attempt(url, asking, MOST_REDIRECTS);
    stopIfCancelled(asking);
    if (!outcome || 'body' in outcome) return outcome;
    const { problem, seconds = Math.min(30, FIRST_WAIT_SECONDS * 2 ** (tries - 1)) } = outcome;
    const said = `${shownUrl(url)} ${problem}`;
    if (tries > asking.retries) throw new Failure('connection', `${said}. It was asked ${counted(tries, 'time')}.`);
    if (seconds > MOST_WAIT_SECONDS)
      throw new Failure(
        'connection',
        `${said}, and wants a wait of ${seconds} seconds. The most is ${MOST_WAIT_SECONDS}, so run again later.`,
      );
    asking.onRetry(`${said}. It is asked again in ${seconds} s.`);
    await sleep(seconds * 1000, undefined, { signal: asking.signal }).catch(() => stopIfCancelled(asking));
  }
}

/** Gives the page, or a problem that may pass. */
async function attempt(
  url: URL,
  asking: Asking,
  redirects: number,
): Promise<Page | { problem: string; seconds?: number } | undefined> {
  const { headers, timeoutSeconds, secrets } = asking;
  const timeout = AbortSignal.timeout(timeoutSeconds * 1000);
  const signal = AbortSignal.any(asking.signal ? [timeout, asking.signal] : [timeout]);
  let response: Response;
  let body: Buffer;
  try {
    response = await fetch(url, { headers: [...headers], redirect: 'manual', signal });
    body = await bodyOf(response, url);
  } catch (error) {
    if (error instanceof Failure) throw error;
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    return {
      problem: timeout.aborted
        ? `did not answer within ${counted(timeoutSeconds, 'second')}`
        : `cannot be reached: ${message || code}`,
    };
  }
  const { status, statusText } = response;
  if (status === 204 || (status === 404 && asking.mayBePastEnd)) return undefined;
  if (status === 200 || status === 203) return { url, headers: response.headers, body };
  const location = status < 400 ? response.headers.get('location') : null;
  if (location && redirects > 0) return attempt(followed(location, url), asking, redirects - 1);
  const hidden = concealed(`${statusText}: ${body.toString('utf8', 0, 100_000)}`, [
    ...secrets,
    ...keysIn(url.search.slice(1), '&').flatMap((key) => [key, unescape(key)]),
  ]);
  const problem = `answered ${status} ${hidden
    .replace(/\s+/g, ' ')
    .slice(0, 300)
    .replace(/[:. ]+$/, '')}`.trimEnd();
  if (PASSING.includes(status))
    return { problem, seconds: secondsAsked(response.headers.get('retry-after'), response.headers.get('date')) };
  const advice = status === 401 || status === 403 ? " Check 'token', or 'user' and 'password'." : '';
  throw new Failure(status === 404 ? 'file_access' : 'connection', `${shownUrl(url)} ${problem}.${advice}`);
}

async function bodyOf({ body }: Response, url: URL): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += piece.length) > MOST_PAGE_BYTES)
      throw new Failure(
        'file_format',
        `A page may have ${MOST_PAGE_BYTES / 1e6} MB, and ${shownUrl(url)} sends more. Ask for smaller pages.`,
      );
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
