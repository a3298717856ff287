import { SaxesParser, type SaxesTag } from 'saxes';
import { localName } from '../../algebra/xml-text';
import type { DataFile } from '../files/connector';
import { CUT_OFF, fault } from '../files/faults';

export type XmlParser = SaxesParser<{ xmlns: boolean }>;

export interface XmlHandler {
  open(tag: SaxesTag): void;
  text(text: string): void;
  close(tag: SaxesTag): void;
}

const MOST_TREE_ELEMENTS = 1_000_000;

/** An entity that is a short text and nothing more. Others could fetch a file, or grow without bounds. */
const PLAIN_ENTITY = /<!ENTITY\s+([^\s%]+)\s+(["'])([^&<%]{0,100}?)\2\s*>/g;

/** It fails at the first fault of the document, and never reads a DTD or an entity from outside it. */
export function xmlParser(file: Pick<DataFile, 'name'>, handler: XmlHandler, knowsNamespaces = false): XmlParser {
  const parser: XmlParser = new SaxesParser({ xmlns: knowsNamespaces });
  parser.on('opentag', handler.open.bind(handler));
  parser.on('text', handler.text.bind(handler));
  parser.on('cdata', handler.text.bind(handler));
  parser.on('closetag', handler.close.bind(handler));
  parser.on('doctype', (doctype) => {
    for (const [, name = '', , text = ''] of doctype.matchAll(PLAIN_ENTITY)) parser.ENTITIES[name] ??= text;
  });
  parser.on('error', ({ message }) => {
    const problem = message.replace(/^\d+:\d+: |\.$/g, '');
    const advice = problem.includes('entity')
      ? ' An & is written &amp;, and entities that are external or hold others are not expanded.'
      : /^unclosed tag|^unexpected end/.test(problem)
        ? ` ${CUT_OFF}`
        : '';
    throw fault(file, parser.line, `This is no well-formed XML: ${problem}.${advice}`);
  });
  return parser;
}

export interface Attribute {
  readonly name: string;
  readonly value: string;
  readonly uri?: string;
}

/** Without those that declare namespaces. */
export function attributesOf({ attributes }: SaxesTag): Attribute[] {
  const found: Attribute[] = [];
  for (const name in attributes) {
    const given = attributes[name] ?? '';
    if (!/^xmlns\b/.test(name)) found.push(typeof given === 'string' ? { name, value: given } : given);
  }
  return found;
}

export function isNil({ name, value }: Attribute): boolean {
  return name !== 'nil' && localName(name) === 'nil' && /^(true|1)$/.test(value);
}

/** An element of a small document that is read whole. */
export interface XmlElement {
  /** Without its prefix. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: XmlElement[];
  readonly line: number;
}

export function xmlTree(file: Pick<DataFile, 'name'>, text: string): XmlElement {
  const top: XmlElement = { name: '', attributes: {}, children: [], line: 1 };
  const open = [top];
  let count = 0;
  const parser: XmlParser = xmlParser(file, {
    open({ name, attributes }) {
      if (++count > MOST_TREE_ELEMENTS)
        throw fault(file, undefined, `It may have ${MOST_TREE_ELEMENTS.toLocaleString('en')} elements, and has more.`);
      const element = {
        name: localName(name),
        attributes: attributes as XmlElement['attributes'],
        children: [],
        line: parser.line,
      };
      open.at(-1)?.children.push(element);
      open.push(element);
    },
    text: () => undefined,
    close: () => void open.pop(),
  });
  parser.write(text).close();
  return top.children[0] ?? top;
}

export function childrenNamed(element: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return element?.children.filter(({ name }) => names.includes(name)) ?? [];
}
