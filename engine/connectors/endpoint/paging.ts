import { nameInFile } from '../../algebra/column';
import { iconv } from '../../algebra/encodings';
import type { Paging } from '../../algebra/endpoint';
import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { findNamed } from '../../syntax/names';
import type { DataFile } from '../files/connector';
import { BadJson, parseJson, type Json } from '../json/parse';
import { isDigits, isList, isObject } from '../json/values';
import { childrenNamed, xmlTree } from '../xml/parser';
import { followed, type Page } from './request';

/** Those of OData 4, 3 and 2. */
const USUAL_LINKS = [['@odata.nextLink'], ['@nextLink'], ['odata.nextLink'], ['d', '__next']];
const LINK_HEADER = /<([^>]*)>[^<]*;\s*rel="?(?:[^"<]* )?next\b/i;

// The keys by which many another service tells of its other pages.
const MORE =
  /^[@_]*((odata\.)?next_?(page_?|records)?(url|uri|link|cursor|token|page|offset)?|has_?(more|next(_?page)?)|continuation_?token)$/i;
const ALL_PAGES = /^(total_?pages|page_?count)$/i;
const ALL_ROWS = /^([@_]*(odata\.)?count|total_?(count|size|results|rows|items|records|elements|entries)?)$/i;
const MOST_LEVELS = 4;

interface Remark {
  readonly path: string;
  readonly key: string;
  readonly value: Json;
}

/** What a page says about the others. */
export class PageLinks {
  private readonly json: Json;
  private readonly remarks: readonly Remark[];

  constructor(
    private readonly page: Page,
    private readonly file: DataFile,
    private readonly format: Format,
  ) {
    this.json = format.type === 'json' ? jsonIn(this.text) : null;
    const columns = format.columns.map((column) => ({ name: nameInFile(column) }));
    const isRowItself = (path: string, key: string): boolean =>
      path === [...format.path, key].join('/') && findNamed(columns, key) !== undefined;
    this.remarks = remarksIn(this.json, []).filter(({ path, key }) => !isRowItself(path, key));
  }

  get saysItIsLast(): boolean {
    return this.remarks.some(({ key, value }) => MORE.test(key) && !isSet(value));
  }

  /** How many rows it says that there are in all. */
  get total(): { path: string; rows: number } | undefined {
    const remark = this.remarks.find(({ key, value }) => ALL_ROWS.test(key) && Number.isInteger(numberOf(value)));
    return remark && { path: remark.path, rows: numberOf(remark.value) };
  }

  /** It is the page with this `number`, from 1. */
  next(paging: Paging, number: number, rows: number): URL | undefined {
    const { url } = this.page;
    if (paging.by !== 'link' && paging.by !== 'cursor') {
      const now = Number(url.searchParams.get(paging.parameter) ?? (paging.by === 'page' ? 1 : 0));
      const next = now + (paging.by === 'page' ? 1 : rows);
      return rows === 0 ? undefined : withParameter(url, paging.parameter, String(next));
    }
    const value = paging.at ? this.textAt(paging.at) : this.usualLink();
    if (value) return paging.by === 'cursor' ? withParameter(url, paging.parameter, value) : followed(value, url);
    // The keys that the user has named are there, and say that it ends.
    if (paging.at && valueAt(this.json, paging.at) !== undefined) return undefined;
    const sign = this.remarks.find(
      ({ key, value: own }) => (MORE.test(key) && isSet(own)) || (ALL_PAGES.test(key) && numberOf(own) > number),
    );
    const header = LINK_HEADER.test(this.page.headers.get('link') ?? '') ? 'the header Link' : undefined;
    const seen = sign ? `'${sign.path}'` : header;
    if (!seen) return undefined;
    throw new Failure(
      'file_format',
      `${this.file.name} has ${seen}, so there seem to be more pages. Say with 'paging' how to get them.`,
    );
  }

  private get text(): string {
    return iconv.decode(this.page.body, this.format.encoding);
  }

  private usualLink(): string | undefined {
    const isFeed = this.format.type === 'xml' && /rel=["']next["']/.test(this.text);
    const atom = childrenNamed(isFeed ? xmlTree(this.file, this.text) : undefined, 'link');
    return (
      USUAL_LINKS.map((keys) => this.textAt(keys)).find(Boolean) ??
      atom.find(({ attributes }) => attributes.rel === 'next')?.attributes.href ??
      LINK_HEADER.exec(this.page.headers.get('link') ?? '')?.[1]
    );
  }

  private textAt(keys: readonly string[]): string | undefined {
    const given = valueAt(this.json, keys);
    const link = isList(given) && given.every(isObject) ? nextAmong(given) : given;
    const value = isObject(link) && 'href' in link ? link.href : link;
    if (isDigits(value)) return value.text;
    if (!value || typeof value === 'string') return value || undefined;
    throw new Failure('file_format', `${this.file.name} has no text at '${keys.join('/')}'. Check 'paging'.`);
  }
}

function valueAt(json: Json, keys: readonly string[]): Json | undefined {
  return keys.reduce<Json | undefined>((own, key) => (isObject(own) ? own[key] : undefined), json);
}

function nextAmong(links: readonly Json[]): Json | undefined {
  return links.find((link) => isObject(link) && link.rel === 'next');
}

/** All that stands beside its lists. */
function remarksIn(json: Json, keys: readonly string[]): Remark[] {
  if (isList(json))
    return nextAmong(json) && keys.length > 0 ? [{ path: keys.join('/'), key: 'next', value: true }] : [];
  return Object.entries(isObject(json) && keys.length < MOST_LEVELS ? json : {}).flatMap(([key, value]) => [
    { path: [...keys, key].join('/'), key, value },
    ...remarksIn(value, [...keys, key]),
  ]);
}

function isSet(value: Json): boolean {
  return isObject(value) ? Object.values(value).some(isSet) : Boolean(value) && numberOf(value) !== 0;
}

function numberOf(value: Json): number {
  return Number(isDigits(value) ? value.text : typeof value === 'string' && value !== '' ? value : NaN);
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
