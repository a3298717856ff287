import { existsSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { CSV } from '../../../algebra/storage';
import { MAX_PRECISION } from '../../../algebra/types';
import { localName, prefixOf } from '../../../algebra/xml-text';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { readXml } from '../../../connectors/xml';
import { childrenNamed, xmlTree, type XmlElement } from '../../../connectors/xml/parser';
import { ANY_DECIMAL, ANY_DECIMAL_NOTE, NO_DEFAULTS_NOTE, type Tally } from '../definition';
import type { Answers } from '../types';
import { merged, withText, XML_NAMESPACE, type Root, type XmlNode } from './nodes';

const SCHEMA_NAMESPACE = 'http://www.w3.org/2001/XMLSchema';
const MOST_CHARACTERS = 20_000_000;
const MOST_STEPS = 500_000;
const TYPES: Readonly<Record<string, RegExp>> = {
  int: /^(int|short|byte|unsignedShort|unsignedByte)$/,
  bigint: /^(long|unsignedInt|integer|.*Integer)$/,
  'decimal(20,0)': /^unsignedLong$/,
  double: /^(double|float)$/,
  date: /^date$/,
  datetime: /^dateTime$/,
  time: /^time$/,
  boolean: /^boolean$/,
  blob: /^hexBinary$/,
};

/** A piece of a schema, with the file that it is in. */
interface Declared {
  readonly element: XmlElement;
  readonly schema: XmlElement;
  readonly uri: string;
}

interface Content {
  readonly children: XmlNode[];
  /** The type of its own text, if it has one. */
  readonly text?: string;
}

/** The global elements of the file that no other refers to come first. */
export async function xsdRoots(file: DataFile, { encoding = CSV.encoding }: Answers, tally: Tally): Promise<Root[]> {
  const globals = new Map<string, Declared>();
  const loaded = new Set<string>();
  const load = async (own: DataFile, inherited: string): Promise<Declared> => {
    let text = '';
    loaded.add(own.path);
    await readXml(own, { ...CSV, encoding }, (piece) => (text += piece).length < MOST_CHARACTERS);
    const schema = xmlTree(own, text);
    if (schema.name !== 'schema') throw fault(own, 1, 'It is no XML Schema.');
    const uri = schema.attributes.targetNamespace ?? inherited;
    for (const element of schema.children)
      globals.set(keyOf(element.name, uri, element.attributes.name ?? ''), { element, schema, uri });
    for (const {
      name,
      attributes: { schemaLocation: location },
    } of childrenNamed(schema, 'include', 'import')) {
      // Only a file beside it is read.
      const path = location && !/^([\\/]|\w+:)/.test(location) ? resolve(dirname(own.path), location) : undefined;
      if (!path || !existsSync(path))
        tally.note(
          `${location ?? 'An import'} is no file beside the schema, and nothing is fetched. What it declares is taken for text.`,
        );
      else if (!loaded.has(path))
        await load({ path, name: posix.join(posix.dirname(own.name), location ?? '') }, name === 'include' ? uri : '');
    }
    return { element: schema, schema, uri };
  };
  const top = await load(file, '');
  const referred = new Set<string>();
  const visit = ({ name, attributes: { ref, substitutionGroup, name: own }, children }: XmlElement): void => {
    if (name === 'element') referred.add(localName(ref ?? (substitutionGroup && own) ?? ''));
    children.forEach(visit);
  };
  visit(top.schema);
  const all = childrenNamed(top.schema, 'element').map((element) => ({
    name: element.attributes.name ?? '',
    node: () => new Schemas(globals, file, tally).element({ ...top, element }, true, []),
  }));
  const free = all.filter(({ name }) => !referred.has(name));
  return free.length > 0 ? free : all;
}

function keyOf(kind: string, uri: string, name: string): string {
  return `${kind.endsWith('Type') ? 'type' : kind} ${uri} ${name}`;
}

/** `around` are the declarations that are being expanded. */
class Schemas {
  private steps = 0;
  private extended?: ReadonlySet<XmlElement>;

  constructor(
    private readonly globals: ReadonlyMap<string, Declared>,
    private readonly file: DataFile,
    private readonly tally: Tally,
  ) {}

  element(declared: Declared, isGlobal: boolean, around: readonly XmlElement[], xml?: 'attribute'): XmlNode {
    const { element, schema, uri } = declared;
    const { name = '', form = schema.attributes[`${element.name}FormDefault`] } = element.attributes;
    this.tally.addColumn(around.filter((each) => each.name === 'element').length);
    const { default: preset, type, substitutionGroup: group } = element.attributes;
    if (preset !== undefined) this.tally.note(NO_DEFAULTS_NOTE);
    const isTyped = type !== undefined || childrenNamed(element, 'complexType', 'simpleType').length > 0;
    const typed = (!isTyped && group && this.find('element', group, declared)) || declared;
    const { children, text } = this.contentOfType(typed, 'type', [...around, element]);
    const node = {
      name,
      uri: isGlobal || form === 'qualified' ? uri : '',
      xml,
      type: 'varchar',
      children: merged(children),
    };
    return withText(node, text);
  }

  /** That of the type which the attribute names, or which stands inside the declaration. */
  private contentOfType(declared: Declared, attribute: 'type' | 'base', around: readonly XmlElement[]): Content {
    const [name, [inner]] = [
      declared.element.attributes[attribute],
      childrenNamed(declared.element, 'complexType', 'simpleType'),
    ];
    if (name === undefined) return inner ? this.content({ ...declared, element: inner }, around) : { children: [] };
    const named = this.find('type', name, declared);
    if (named && attribute === 'type' && this.isExtended(named))
      this.tally.note(
        `Other types extend ${localName(name)}. What an element with xsi:type adds to it is not imported.`,
      );
    if (named) return this.content(named, around);
    const local = localName(name);
    return {
      children: [],
      text:
        local === 'anyType'
          ? undefined
          : local === 'decimal'
            ? this.anyDecimal(declared)
            : (Object.keys(TYPES).find((type) => TYPES[type]?.test(local)) ?? 'varchar'),
    };
  }

  private content(
    declared: Declared,
    outer: readonly XmlElement[],
    how: Pick<XmlNode, 'isList' | 'isRequired'> = { isRequired: true },
  ): Content {
    const { element } = declared;
    if (++this.steps > MOST_STEPS || outer.includes(element))
      throw fault(this.file, element.line, 'This declaration is made of itself, or of too many others.');
    const around = [...outer, element];
    const base =
      element.name === 'extension' || element.name === 'restriction'
        ? this.contentOfType(declared, 'base', around)
        : undefined;
    const parts = element.children.map((child) =>
      this.part({ ...declared, element: child }, around, {
        ...how,
        isRequired: how.isRequired && element.name !== 'choice',
      }),
    );
    const inherited = base?.children.filter(({ xml }) => xml ?? element.name === 'extension') ?? [];
    const own = element.attributes.mixed === 'true' ? 'varchar' : parts.find(({ text }) => text)?.text;
    return {
      children: [...inherited, ...parts.flatMap(({ children }) => children)],
      text: base?.text ? restricted(base.text, element) : own,
    };
  }

  private part(
    declared: Declared,
    around: readonly XmlElement[],
    outer: Pick<XmlNode, 'isList' | 'isRequired'>,
  ): Content {
    const {
      name: kind,
      attributes: { ref, minOccurs, maxOccurs = '1', use, nillable },
    } = declared.element;
    const how = {
      isList: outer.isList === true || maxOccurs !== '1',
      isRequired: outer.isRequired && minOccurs !== '0',
    };
    const target = ref === undefined ? declared : this.find(kind, ref, declared);
    if (maxOccurs === '0' || use === 'prohibited') return { children: [] };
    if (kind === 'any') this.tally.note('Elements that the schema leaves open are not imported.');
    if (kind === 'list' || kind === 'union') return { children: [], text: 'varchar' };
    if (kind !== 'element' && kind !== 'attribute')
      return target && /^(sequence|choice|all|group|attributeGroup|\w+Content|extension|restriction)$/.test(kind)
        ? this.content(target, around, how)
        : { children: [] };
    const xml = kind === 'attribute' ? kind : undefined;
    const type = target && this.find('type', target.element.attributes.type ?? '', target);
    if (target && [target.element, type?.element].some((each) => each && around.includes(each))) {
      this.tally.note(`${target.element.attributes.name} holds itself. Only its first level is imported.`);
      return { children: [] };
    }
    const unknown: XmlNode = {
      name: localName(ref ?? ''),
      uri: ref?.startsWith('xml:') ? XML_NAMESPACE : '',
      xml,
      type: 'varchar',
      children: [],
    };
    const node = target ? this.element(target, ref !== undefined, around, xml) : unknown;
    const substitutes = target && ref !== undefined && !xml ? this.substitutesOf(target) : [];
    if (substitutes.length > 0) {
      const others = substitutes
        .filter(({ element }) => element.attributes.abstract !== 'true' && !around.includes(element))
        .map((each) => this.element(each, true, around));
      const all = target?.element.attributes.abstract === 'true' ? others : [node, ...others];
      return { children: all.map((each) => ({ ...each, isList: how.isList })) };
    }
    const isNillable = (target?.element.attributes.nillable ?? nillable) === 'true';
    return {
      children: [
        xml
          ? { ...node, isRequired: use === 'required' }
          : { ...node, ...how, isRequired: how.isRequired && !isNillable },
      ],
    };
  }

  /** The global elements that may stand in its place. One without a type has that of the element that it stands for. */
  private substitutesOf(head: Declared, seen = new Set([head.element])): Declared[] {
    return [...this.globals.values()].flatMap((each) => {
      const { substitutionGroup: group } = each.element.attributes;
      if (!group || seen.has(each.element) || this.find('element', group, each)?.element !== head.element) return [];
      return [each, ...this.substitutesOf(each, seen.add(each.element))];
    });
  }

  private find(kind: string, name: string, { schema, uri: own }: Declared): Declared | undefined {
    const prefix = prefixOf(name);
    const uri = schema.attributes[prefix ? `xmlns:${prefix}` : 'xmlns'] ?? own;
    return uri === SCHEMA_NAMESPACE ? undefined : this.globals.get(keyOf(kind, uri, localName(name)));
  }

  private isExtended({ element: type }: Declared): boolean {
    this.extended ??= new Set(
      [...this.globals.values()].flatMap((each) =>
        childrenNamed(each.element, 'complexContent')
          .flatMap((content) => childrenNamed(content, 'extension'))
          .flatMap(({ attributes }) => this.find('type', attributes.base ?? '', each)?.element ?? []),
      ),
    );
    return this.extended.has(type);
  }

  private anyDecimal({ element }: Declared): string {
    if (childrenNamed(element, 'fractionDigits').length === 0) this.tally.note(ANY_DECIMAL_NOTE);
    return ANY_DECIMAL;
  }
}

function restricted(type: string, restriction: XmlElement): string {
  const facet = (...names: string[]): number | undefined =>
    childrenNamed(restriction, ...names).map(({ attributes }) => Number(attributes.value))[0];
  const [length, total, scale] = [facet('maxLength', 'length'), facet('totalDigits'), facet('fractionDigits')];
  if (type.startsWith('varchar') && length) return `varchar(${length})`;
  if (type === 'bigint' && total && total > 18) return `decimal(${Math.min(MAX_PRECISION, total)},0)`;
  // `totalDigits` counts only the decimals that a value has, so all of them may stand before the point.
  return type.startsWith('decimal') && scale !== undefined && scale <= MAX_PRECISION
    ? `decimal(${Math.min(MAX_PRECISION, (total ?? MAX_PRECISION) + scale)},${scale})`
    : type;
}
