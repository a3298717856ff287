import type { DeclaredColumn } from '../../algebra/column';
import { itemTypeOf, membersOf } from '../../algebra/nested';
import type { Format } from '../../algebra/storage';
import type { Type } from '../../algebra/types';
import { regexText } from '../../sql/duckdb/basics';
import { givenText, type ParsedRow, type Texts } from '../files/texts';
import { PLAIN_TEXT } from './shortcut';

const MOST_TEMPLATES = 12;
const MOST_TEMPLATE_CHARACTERS = 10_000;
/** Stands before a value's number, in a row that is read to learn where its values go. */
const MARK = '\uE000';
/** An element's whole text, or an attribute that means nothing to XML itself. */
const VALUE = /(?<=<[^/<>][^<>]*(?<!\/)>|<[^/<>]>)[^<>]*(?=<\/)|(?<=<[^<>]*\s(?!xmlns|\S*nil=)[^\s=]+=")[^"]*(?=")/g;

type Filling<T> = (match: RegExpExecArray) => T;

/** Rows that have been seen, each as a regular expression for those that differ from it only in their values. */
export class Templates {
  private readonly known = new Map<string, { pattern: RegExp; fill: Filling<Texts[]> } | undefined>();

  /** `parse` reads a row that stands where the others do. */
  constructor(
    private readonly format: Format,
    private readonly parse: (text: string) => ParsedRow | undefined,
  ) {}

  learn(row: string): void {
    if (this.known.size >= MOST_TEMPLATES || row.length > MOST_TEMPLATE_CHARACTERS || /<[!?]|=\s*'|\uE000/.test(row))
      return;
    let count = 1;
    const marked = row.replace(VALUE, () => `${MARK}${++count}${MARK}`);
    if (this.known.has(marked)) return;
    const { values, problem } = this.parse(marked) ?? {};
    const source = marked
      .split(MARK)
      .map((piece, at, all) =>
        at % 2 === 0
          ? regexText(piece)
          : `(${all[at - 1]?.endsWith('"') ? PLAIN_TEXT.replace('<', '<"') : PLAIN_TEXT})`,
      );
    const isSound = values && !problem && !/&/.test(marked);
    this.known.set(
      marked,
      isSound
        ? {
            pattern: new RegExp(`([ \\t\\r\\n]*)${source.join('')}`, 'y'),
            fill: this.rowFilling(values, this.format.columns),
          }
        : undefined,
    );
  }

  /** The match has the blanks before the row as its first group. */
  match(text: string, at: number): { match: RegExpExecArray; values: Texts[] } | undefined {
    for (const template of this.known.values()) {
      if (template) template.pattern.lastIndex = at;
      const match = template?.pattern.exec(text);
      if (template && match) return { match, values: template.fill(match) };
    }
    return undefined;
  }

  private rowFilling(values: readonly Texts[], columns: readonly DeclaredColumn[]): Filling<Texts[]> {
    const fillings = columns.map(({ type }, at) => this.filling(values[at] ?? null, type));
    return (match) => fillings.map((fill) => fill(match));
  }

  private filling(texts: Texts, type: Type): Filling<Texts> {
    if (typeof texts === 'string' && texts.startsWith(MARK)) {
      const group = Number(texts.slice(1, -1));
      return (match) => givenText(match[group] ?? '', type, this.format);
    }
    if (typeof texts === 'string' || texts === null) return () => texts;
    if (type.kind !== 'list') return this.rowFilling(texts, membersOf(type));
    const items = texts.map((item) => this.filling(item, itemTypeOf(type)));
    return (match) => items.map((fill) => fill(match));
  }
}
