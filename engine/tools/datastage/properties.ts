import { SaxesParser } from 'saxes';
import type { Stage } from './design';
import { collection, said, type Block } from './dsx';
import { Untranslatable } from './findings';
import { isSecretName, withoutSecrets } from './secrets';

/** One of a property's values, with the properties that hang under it. */
export interface Entry {
  readonly value: string;
  readonly under: Map<string, string>;
}

/** The subrecords that a translator has asked for. */
const asked = new WeakSet<Block>();

/** A stage's or a pin's property. Names differ in letter case and trailing blanks. */
export function entriesOf(block: Block | undefined, name: string): Entry[] {
  const wanted = name.toLowerCase();
  const subrecord = block?.blocks.find(
    (each) => each.collection !== 'Columns' && said(each, 'Name').trim().toLowerCase() === wanted,
  );
  if (subrecord) asked.add(subrecord);
  const direct = [...(block?.values ?? [])].find(
    ([key]) => key.toLowerCase() === wanted && !block?.blocks.some((each) => each.collection === key),
  );
  const written = subrecord ? said(subrecord, 'Value') || said(subrecord, 'DisplayValue') : direct?.[1];
  if (written === undefined) return [];
  if (!written.startsWith('\u0002')) return [{ value: written, under: new Map() }];
  // A tree: character 1 ends an entry, each 3 before one is a level, and 2 stands between its name and its value.
  const entries: Entry[] = [];
  for (const part of written.split('\u0001').slice(1)) {
    const [head = '', value = ''] = part.split('\u0002');
    const depth = head.lastIndexOf('\u0003') + 1;
    if (depth <= 1) entries.push({ value, under: new Map() });
    else entries.at(-1)?.under.set(head.slice(depth).trim(), value.trim());
  }
  return entries;
}

/** The first of these that is set. An option that is off has a blank. */
export function property(block: Block | undefined, ...names: string[]): string {
  return names.map((name) => entriesOf(block, name)[0]?.value.trim() ?? '').find(Boolean) ?? '';
}

export function listed(block: Block | undefined, name: string): string[] {
  return entriesOf(block, name)
    .map(({ value }) => value.trim())
    .filter(Boolean);
}

/** A connector's settings by their elements' names, of which the first counts. Passwords are left out. */
export function connectorSettings(...blocks: (Block | undefined)[]): Map<string, string> {
  const settings = new Map<string, string>();
  for (const xml of blocks.map((block) => property(block, 'XMLProperties')).filter(Boolean)) {
    const parser = new SaxesParser();
    const open: { name: string; text: string; isSecret: boolean }[] = [];
    const add = (text: string): void => void open.slice(-1).forEach((each) => (each.text += text));
    parser.on('opentag', ({ name, attributes }) =>
      open.push({ name, text: '', isSecret: attributes.type === 'protectedstring' || isSecretName(name) }),
    );
    parser.on('text', add);
    parser.on('cdata', add);
    parser.on('closetag', () => {
      const { name = '', text = '', isSecret } = open.pop() ?? {};
      const isParameter = /^#[^#]+#$/.test(text.trim());
      if (text.trim() !== '' && !settings.has(name) && (!isSecret || isParameter)) settings.set(name, text.trim());
    });
    try {
      parser.write(xml).close();
    } catch (error) {
      throw new Untranslatable(`Its properties are no XML: ${(error as Error).message}`);
    }
  }
  return settings;
}

const NOISE =
  /^(RTColumnProp|DiskWriteInc|BufFreeRun|MaxMemBufSize|QueueUpperSize|Schema|Trx\w+|Supported\w+|Variant\w+|XMLProperties|JobParameterNames)$/;
const LAYOUT =
  /^(Identifier|OLEType|Readonly|Name|NextID|NextRecordID|InputPins|OutputPins|Partner|\w+TextPos|LinkMinimised|StageType|AllowColumnMapping)$/;

/** They tune the engine, or say again what the links and a connector's XML say. */
const WITHOUT_EFFECT = new Set(
  `selection operator stable method hash\\sort keeppartitions nocleanup cleanup registereachfile reportprogress noreport save checkpoint
  lookup\\type all name columns memory stats force rejects writemethod countfield orientation rejectfromlink rejectusespercentage connectorname
  engine context connectionstring username password xaodbname oslevelauthentication supportedtransactionmodel`.split(
    /\s+/,
  ),
);

/** The properties that are set, and that no translator has asked for. */
export function unaskedOf({ block, inputs, outputs }: Stage): string[] {
  const blocks = [block, ...inputs.map((link) => link.in), ...outputs.map(({ out }) => out)];
  return blocks
    .flatMap((own) => collection(own, 'Properties'))
    .flatMap((each) => {
      const [name, value] = [said(each, 'Name').trim(), said(each, 'Value').trim()];
      return asked.has(each) ||
        /^[0 \p{Cc}]*$/u.test(value.replaceAll(`\u0003${name}`, '')) ||
        NOISE.test(name) ||
        WITHOUT_EFFECT.has(name.toLowerCase())
        ? []
        : name;
    });
}

/** What a stage says, for a person to read. */
export function originalOf({ block, type, inputs, outputs }: Stage): string {
  const shown = (name: string, value: string): string[] =>
    value.trim() === ''
      ? []
      : [`${name}: ${isSecretName(name) ? '***' : value.replace(/[^\P{Cc}\n\t]+/gu, ' ').trim()}`];
  const linesOf = (own: Block | undefined): string[] => {
    const direct = [...(own?.values ?? [])].filter(
      ([key, value]) => !LAYOUT.test(key) && value !== '0' && !own?.blocks.some((each) => each.collection === key),
    );
    const inner = (own?.blocks ?? []).flatMap((each) => {
      const name = said(each, 'Name').trim();
      const value =
        ['Derivation', 'KeyExpression', 'Expression', 'Value', 'DisplayValue']
          .map((key) => said(each, key))
          .find(Boolean) ?? '';
      return NOISE.test(name) ? [] : [[name, value] as const];
    });
    return [...direct, ...inner, ...readable(own)].flatMap(([name, value]) => shown(name, value));
  };
  const pins = [
    ...inputs.map((link) => [link.name, link.in] as const),
    ...outputs.map((link) => [link.name, link.out] as const),
  ];
  const ofPins = pins.flatMap(([name, pin]) => linesOf(pin).map((line) => `${name}.${line}`));
  return `${withoutSecrets([`Type: ${type}`, ...linesOf(block), ...ofPins].join('\n'))}\n`;
}

function readable(block: Block | undefined): (readonly [string, string])[] {
  try {
    return [...connectorSettings(block)].filter(([, value]) => value !== '0');
  } catch {
    return [];
  }
}
