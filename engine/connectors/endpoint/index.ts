import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import type { Endpoint } from '../../algebra/endpoint';
import { Failure } from '../../algebra/failure';
import type { Password } from '../../algebra/password';
import type { Format } from '../../algebra/storage';
import { counted } from '../../syntax/counted';
import { isLoopback } from '../../syntax/hosts';
import type { Workbench } from '../duckdb/workbench';
import type { DataFile } from '../files/connector';
import { PageLinks } from './paging';
import { getPage, shownUrl, type Asking, type Page } from './request';

const MOST_PAGES = 100_000;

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
  const isCounted = paging.by === 'page' || paging.by === 'offset';
  const [files, seen] = [[] as DataFile[], new Set<string>()];
  let total: PageLinks['total'];
  let [rows, fullest, mayBePastEnd] = [0, 0, false];
  for (let url: URL | undefined = first; url;) {
    if (rows >= (most ?? Infinity)) return files;
    if (files.length === MOST_PAGES)
      throw new Failure(
        'limit',
        `${shownUrl(first)} has over ${MOST_PAGES.toLocaleString('en')} pages. Ask for larger ones.`,
      );
    const page: Page | undefined = await getPage(url, { ...asking, mayBePastEnd });
    if (!page || (isCounted && page.body.length === 0 && files.length > 0)) break;
    const file = { path: bench.scratchFile(), name: `${shownUrl(first)} (page ${files.length + 1})` };
    writeFileSync(file.path, page.body);
    files.push(file);
    const links: PageLinks = new PageLinks(page, file, format);
    if (files.length === 1) total = links.total;
    const own: number = paging.by !== 'link' || most || total ? await fetching.rowsIn(file) : NaN;
    [rows, fullest] = [rows + (own || 0), Math.max(fullest, own)];
    mayBePastEnd = isCounted && (own < fullest || links.saysItIsLast || rows === total?.rows);
    // Pages that a link or a cursor leads to may be equal by chance, but their addresses may not.
    const mark = isCounted ? createHash('sha256').update(page.body).digest('base64') : url.href;
    if (seen.has(mark))
      throw new Failure(
        'file_format',
        `${file.name} is a page that has been read before, so paging would not end. Check 'paging'.`,
      );
    seen.add(mark);
    url = links.next(paging, files.length, own);
    // A feed of changes gives its cursor back when it has nothing new.
    if (paging.by === 'cursor' && own === 0 && url?.href === mark) break;
  }
  if (total && total.rows > rows)
    bench.warnings.push(
      `${shownUrl(first)} gave ${counted(rows, 'row')}, but its '${total.path}' is ${total.rows}. Check 'paging'.`,
    );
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
  if (secrets.length > 0 && url.protocol === 'http:' && !isLoopback(url.hostname))
    throw new Failure('connection', `A secret would go to ${url.host} unencrypted. Use https.`);
  return { headers: [...headers], secrets };
}
