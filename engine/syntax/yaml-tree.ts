import type { Span } from './place';

/** YAML reduced to what the language gives meaning to. Every scalar is text, so `007` and `1.10` stay as written. */
export type YamlNode = YamlText | YamlList | YamlMap;

export interface YamlText {
  readonly kind: 'text';
  readonly value: string;
  readonly span: Span;
  readonly style: 'plain' | 'single' | 'double' | 'block';
  /** The text as it stands in the file, with its quotes, escapes and indentation. */
  readonly source: string;
  /** Whether YAML read the rest of the line as a comment. */
  readonly commented: boolean;
}

export interface YamlList {
  readonly kind: 'list';
  readonly items: readonly YamlNode[];
  readonly span: Span;
}

export interface YamlMap {
  readonly kind: 'map';
  readonly entries: readonly YamlEntry[];
  readonly span: Span;
}

export interface YamlEntry {
  readonly key: YamlText;
  readonly value: YamlNode;
}

export function plainText(value: string, span: Span): YamlText {
  return { kind: 'text', value, span, style: 'plain', source: value, commented: false };
}

export function isBlank(node: YamlNode): boolean {
  return node.kind === 'text' && node.value === '';
}

export function entryOfKey(node: YamlNode | undefined, key: string): YamlEntry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => entry.key.value === key) : undefined;
}

export function valueOfKey(node: YamlNode | undefined, key: string): YamlNode | undefined {
  return entryOfKey(node, key)?.value;
}

export function textOfKey(node: YamlNode | undefined, key: string): YamlText | undefined {
  const value = valueOfKey(node, key);
  return value?.kind === 'text' ? value : undefined;
}

export function entriesIn(node: YamlNode | undefined): readonly YamlEntry[] {
  return node?.kind === 'map' ? node.entries : [];
}

/** A single value stands for the list of just that value. */
export function itemsIn(node: YamlNode): readonly YamlNode[] {
  return node.kind === 'list' ? node.items : isBlank(node) ? [] : [node];
}
