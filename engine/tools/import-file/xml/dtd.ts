import { localName } from '../../../algebra/xml-text';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { definitionText, NO_DEFAULTS_NOTE, type Tally } from '../definition';
import type { Answers } from '../types';
import { merged, withText, XML_NAMESPACE, type Root, type XmlNode } from './nodes';

const MOST_CHARACTERS = 20_000_000;
const MOST_EXPANSIONS = 20;
const QUOTED = `"[^"]*"|'[^']*'`;
const DECLARATION = new RegExp(String.raw`<!(ELEMENT|ATTLIST)\s+([^\s>]+)((?:${QUOTED}|[^>"'])*)>`, 'g');
const ATTRIBUTE = new RegExp(
  String.raw`(\S+)\s+(?:NOTATION\s*)?(?:\([^)]*\)|\S+)\s+(#REQUIRED|#IMPLIED|(?:#FIXED\s+)?(?:${QUOTED}))`,
  'g',
);

/** The elements that no other holds come first. A DTD has no types, so all values are text. */
export async function dtdRoots(file: DataFile, answers: Answers, tally: Tally): Promise<Root[]> {
  const models = new Map<string, string>();
  const attributes = new Map<string, XmlNode[]>();
  for (const [, kind, name = '', rest = ''] of expanded(await definitionText(file, answers), file, tally).matchAll(
    DECLARATION,
  )) {
    if (kind === 'ELEMENT') models.set(name, rest.trim());
    else attributes.set(name, [...(attributes.get(name) ?? []), ...attributesIn(rest, tally)]);
  }
  const nodeOf = (name: string, around: readonly string[]): XmlNode => {
    tally.addColumn(around.length);
    const model = models.get(name) ?? 'ANY';
    if (model === 'ANY') tally.note(`${name} may hold anything, and is taken for text.`);
    const children = particlesIn(model).flatMap(({ name: inner, ...how }) => {
      if (![...around, name].includes(inner)) return [{ ...nodeOf(inner, [...around, name]), ...how }];
      tally.note(`${inner} holds itself. Only its first level is imported.`);
      return [];
    });
    const node = {
      name: localName(name),
      uri: '',
      type: 'varchar',
      children: merged([...(attributes.get(name) ?? []), ...children]),
    };
    return withText(node, /#PCDATA|^ANY$/.test(model) ? 'varchar' : undefined);
  };
  const held = new Set(
    [...models].flatMap(([name, model]) => particlesIn(model).flatMap((each) => (each.name === name ? [] : each.name))),
  );
  const free = [...models.keys()].filter((name) => !held.has(name));
  return (free.length > 0 ? free : [...models.keys()]).map((name) => ({
    name: localName(name),
    node: () => nodeOf(name, []),
  }));
}

/** Without comments, and with the parameter entities that it has itself filled in. */
function expanded(written: string, file: DataFile, tally: Tally): string {
  let text = written.replace(/<!--[^]*?-->/g, '');
  const entities = new Map(
    [...text.matchAll(/<!ENTITY\s+%\s+(\S+)\s+(?:"([^"]*)"|'([^']*)')/g)]
      .toReversed()
      .map(([, name, a, b]) => [name, a ?? b]),
  );
  text = text.replace(new RegExp(String.raw`<!ENTITY(?:${QUOTED}|[^>"'])*>`, 'g'), '');
  for (let round = 0, size = 0; /%[^\s%;"']+;/.test(text); round++) {
    text = text.replace(/%([^\s%;"']+);/g, (_, name: string) => {
      const value = entities.get(name);
      if (value === undefined)
        tally.note(`The entity ${name} is not in this file, and nothing is fetched. What it declares is missing.`);
      if (round > MOST_EXPANSIONS || (size += value?.length ?? 0) > MOST_CHARACTERS)
        throw fault(file, undefined, 'Its entities expand without bounds.');
      return ` ${value ?? ''} `;
    });
  }
  return text;
}

function attributesIn(list: string, tally: Tally): XmlNode[] {
  const declared = [...list.matchAll(ATTRIBUTE)].filter(([, name = '']) => !/^xmlns\b/.test(name));
  if (declared.some(([, , use = '']) => /["']/.test(use))) tally.note(NO_DEFAULTS_NOTE);
  return declared.map(([, name = '', use]) => ({
    name: localName(name),
    uri: name.startsWith('xml:') ? XML_NAMESPACE : '',
    xml: 'attribute',
    isRequired: use === '#REQUIRED',
    type: 'varchar',
    children: [],
  }));
}

interface Particle {
  readonly name: string;
  isList: boolean;
  isRequired: boolean;
}

/** The elements of a content model such as `(id, (note | line)*)`. */
function particlesIn(model: string): Particle[] {
  const all: Particle[] = [];
  const groups: { from: number; isChoice: boolean }[] = [];
  let last: Particle[] = [];
  for (const [token] of model.startsWith('(') ? model.matchAll(/[()|?*+]|[^\s()|?*+,]+/g) : []) {
    const group = groups.at(-1);
    if (token === '(') groups.push({ from: all.length, isChoice: false });
    else if (token === '|' && group) group.isChoice = true;
    else if (token === ')') last = all.slice(groups.pop()?.from);
    else if (!'?*+'.includes(token) && token !== '#PCDATA')
      all.push(...(last = [{ name: token, isList: false, isRequired: true }]));
    for (const each of last) {
      each.isList ||= token === '*' || token === '+';
      each.isRequired &&= token !== '?' && token !== '*' && !(token === ')' && group?.isChoice);
    }
  }
  return all;
}
