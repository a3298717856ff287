import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { iconv } from '../../algebra/encodings';
import type { Endpoint, Paging } from '../../algebra/endpoint';
import { Failure } from '../../algebra/failure';
import type { Password } from '../../algebra/password';
import type { Format } from '../../algebra/storage';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile } from '../files/connector';
import { BadJson, isDigits, isObject, parseJson, type Json } from '../json/values';
import { followed, getPage, shownUrl, type Asking, type Page } from './request';

const MOST_PAGES = 100_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** Those of OData 4, 3 and 2. */
const USUAL_LINKS = [['@odata.nextLink'], ['@nextLink'], ['odata.nextLink'], ['d', '__next']];
/** What says, in many another service, that there is a next page. */
const SIGNS_OF_MORE = /^(next_?(page_?)?(url|link|cursor|token|page)?|has_?(more|next(_?page)?)|continuation_?token)$/i;

export interface Fetching {
  readonly endpoint: Endpoint;
  readonly format: Format;
  /** It stops at the page with which it has so many rows. */
  readonly most?: number;
  valueOf(password: Password, what: string): string;
  rowsIn(page: DataFile): Promise<number>;
  readonly onRetry: Asking['onRetry'];
}

/** Saves all pages as scratch files. */
export async function fetchPages(address: string, fetching: Fetching, bench: Workbench): Promise<DataFile[]> {
  const { endpoint, format, most } = fetching;
  const { paging } = endpoint;
  const first = urlOf(address);
  const asking = { ...bench.options, ...endpoint, ...headersOf(first, fetching), onRetry: fetching.onRetry };
  const [files, seen] = [[] as DataFile[], new Set<string>()];
  let rows = 0;
  for (let url: URL | undefined = first; url && rows < (most ?? Infinity);) {
    if (files.length === MOST_PAGES)
      throw new Failure(
        'limit',
        `${shownUrl(first)} has over ${MOST_PAGES.toLocaleString('en')} pages. Ask for larger ones.`,
      );
    const page = await getPage(url, asking);
    if (page.body.length === 0 && (files.length > 0 || format.type !== 'json')) break;
    const file = { path: bench.scratchFile(), name: `${shownUrl(first)} (page ${files.length + 1})` };
    writeFileSync(file.path, page.body.length > 0 ? page.body : '[]');
    files.push(file);
    const isCounted = paging.by === 'page' || paging.by === 'offset';
    const own = isCounted || most ? await fetching.rowsIn(file) : NaN;
    rows += own || 0;
    // Pages that a link or a cursor leads to may be equal by chance, but their addresses may not.
    const mark = isCounted ? createHash('sha256').update(page.body).digest('base64') : url.href;
    if (seen.has(mark))
      throw new Failure(
        'file_format',
        `${file.name} is a page that has been read before, so paging would not end. Check 'paging'.`,
      );
    seen.add(mark);
    url = isCounted && own === 0 ? undefined : nextUrl(page, file, own, paging, format);
  }
  return files;
}

function urlOf(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Failure('execution', 'The address has to start with https:// or http://.');
  if (url.username || url.password)
    throw new Failure('execution', "The address holds a login. Give it as 'user' and 'password'.");
  return url;
}

function headersOf(url: URL, fetching: Fetching): Pick<Asking, 'headers' | 'secrets'> {
  const { token, login, headers: more } = fetching.endpoint;
  const secrets: string[] = [];
  const secret = (value: string): string => (value && secrets.push(value), value);
  const basic =
    login &&
    secret(Buffer.from(`${login.user}:${secret(fetching.valueOf(login.password, 'The password'))}`).toString('base64'));
  const headers = new Map([['accept', fetching.format.type === 'json' ? 'application/json' : '*/*']]);
  if (token ?? basic)
    headers.set(
      'authorization',
      token ? `Bearer ${secret(fetching.valueOf(token, 'The token').trim())}` : `Basic ${basic}`,
    );
  for (const { name, value } of more)
    headers.set(
      name.toLowerCase(),
      'literal' in value ? value.literal : secret(fetching.valueOf(value, `The header ${name}`).trim()),
    );
  // The error of `fetch` would show the value.
  const [odd] = [...headers].find(([, value]) => /[^ -~]/.test(value)) ?? [];
  if (odd)
    throw new Failure('connection', `The header ${odd} would have a line end, or a character that is not ASCII.`);
  if (secrets.length > 0 && url.protocol === 'http:' && !LOOPBACK.test(url.hostname))
    throw new Failure('connection', `A secret would go to ${url.host} unencrypted. Use https.`);
  return { headers: [...headers], secrets };
}

function nextUrl(
  { url, headers, body }: Page,
  file: DataFile,
  rows: number,
  paging: Paging,
  format: Format,
): URL | undefined {
  if (!('at' in paging) && paging.by !== 'link') {
    const now = Number(url.searchParams.get(paging.parameter) ?? (paging.by === 'page' ? 1 : 0));
    return withParameter(url, paging.parameter, String(now + (paging.by === 'page' ? 1 : rows)));
  }
  const json = format.type === 'json' ? jsonIn(iconv.decode(body, format.encoding)) : null;
  const value = (paging.at ? [paging.at] : USUAL_LINKS).map((keys) => textAt(json, keys)).find(Boolean);
  if (paging.by === 'cursor') return value ? withParameter(url, paging.parameter, value) : undefined;
  const link =
    value ??
    (paging.at ? undefined : /<([^>]*)>[^<]*;\s*rel="?(?:[^"<]* )?next\b/i.exec(headers.get('link') ?? '')?.[1]);
  const sign = link || paging.at ? undefined : signOfMore(json, 2);
  if (sign)
    throw new Failure(
      'file_format',
      `${file.name} has '${sign}', so there seem to be more pages. Say with 'paging' how to get them.`,
    );
  return link ? followed(link, url) : undefined;
}

/** The other parameters stay as they are written, since OData does not take `+` for a blank. */
function withParameter(url: URL, name: string, value: string): URL {
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has(name));
  return new URL(`?${[...others, `${encodeURI(name)}=${encodeURIComponent(value)}`].join('&')}`, url);
}

/** What is wrong with a page is said when its rows are read. */
function jsonIn(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof BadJson) return null;
    throw error;
  }
}

function textAt(json: Json, keys: readonly string[]): string | undefined {
  const value = keys.reduce<Json | undefined>((own, key) => (isObject(own) ? own[key] : undefined), json);
  return isDigits(value) ? value.text : typeof value === 'string' && value !== '' ? value : undefined;
}

function signOfMore(json: Json, depth: number): string | undefined {
  for (const [key, value] of isObject(json) && depth > 0 ? Object.entries(json) : []) {
    if (SIGNS_OF_MORE.test(key) && value && !(isDigits(value) && value.text === '0')) return key;
    const inner = signOfMore(value, depth - 1);
    if (inner) return `${key}/${inner}`;
  }
  return undefined;
}
