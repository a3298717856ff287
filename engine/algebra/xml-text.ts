import type { Format } from './storage';

export const TEXT_ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\r': '&#13;',
};
/** A parser makes a blank of a line end or a tab there. */
export const ATTRIBUTE_ENTITIES: Readonly<Record<string, string>> = {
  ...TEXT_ENTITIES,
  '"': '&quot;',
  '\n': '&#10;',
  '\t': '&#9;',
};

const NAME = String.raw`[\p{L}_][-.\p{L}\p{Nd}\p{M}_]*`;

/** For an attribute or an element. */
export function xmlText(text: string): string {
  return text.replace(/[&<>"\r\n\t]/g, (character) => ATTRIBUTE_ENTITIES[character] ?? character);
}

export function isXmlName(name: string): boolean {
  return new RegExp(`^(?:${NAME}:)?${NAME}$`, 'u').test(name);
}

export function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Empty where it has none. */
export function prefixOf(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf(':')));
}

/** What declares the format's namespaces in a start tag. */
export function namespaceAttributes({ namespaces }: Pick<Format, 'namespaces'>): string {
  return [...namespaces].map(([prefix, uri]) => ` xmlns${prefix && `:${prefix}`}="${xmlText(uri)}"`).join('');
}
