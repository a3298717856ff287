import { flowText, yamlOf } from '../../editor/yaml-text';
import { ignoreReports } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { shapeFor, type Field, type Schema, type ValueShape } from '../../syntax/schema';
import { tokenize } from '../../syntax/tokens';
import { isBlank, itemsIn, type YamlEntry, type YamlNode } from '../../syntax/yaml-tree';

/** What a piece of a file says, without its layout, comments, descriptions, letter case of names, and defaults. */
export interface Sense {
  /** Equal for two that say the same. */
  readonly key: string;
  readonly node: YamlNode;
  readonly isLink?: boolean;
  /** By their keys in lower case. */
  readonly entries?: ReadonlyMap<string, Sense & { readonly name: string }>;
  /** Set where the order of its entries counts. */
  readonly isOrdered?: boolean;
  /** Set where the letter case of their names counts. */
  readonly isSpelt?: boolean;
  readonly items?: readonly Sense[];
}

/** Under any other key the order of the names may be that of columns, or of what is tried first. */
const UNORDERED =
  /^(|steps|with|set|inputs|configurations|datastores|schemas|schedules|namespaces|headers|substitute|names|severity|sources|tables|links)$/;
/** A column's name reaches a file's header as it is spelt. */
const SPELT = /^(columns|select|add)$/;
const NOWHERE = { start: 0, end: 0 };

export function senseOf(node: YamlNode, schema: Schema<unknown> | undefined, under = ''): Sense {
  const shape = schema && shapeFor(schema, node);
  if (shape?.kind === 'list' || node.kind === 'list') {
    const items = itemsIn(node).map((item) => senseOf(item, shape?.kind === 'list' ? shape.of : undefined));
    return { node, items, key: `[${items.map(({ key }) => key).join()}]` };
  }
  if (node.kind === 'text') {
    const own = shape?.kind === 'value' ? shape : undefined;
    return { node, key: JSON.stringify(textKey(node.value, own)), isLink: own?.names === 'link' };
  }
  const fields = shape?.kind === 'record' ? shape.fields : undefined;
  const entries = node.entries
    .filter((entry) => !fields || !isSilent(entry, fields[entry.key.value]))
    .map(({ key, value }) => {
      const inner = shape?.kind === 'map' ? shape.of : fields?.[key.value]?.schema;
      // A column without an expression takes the one of its name.
      const meant = isBlank(value) && (under === 'select' || under === 'add') ? key : value;
      return [nameKey(key.value), { ...senseOf(meant, inner, fields && key.value), name: key.value }] as const;
    });
  const [isOrdered, isSpelt] = [!fields && !UNORDERED.test(under), !fields && SPELT.test(under)];
  const keys = entries.map(([lower, { name, key }]) => `${JSON.stringify(isSpelt ? name : lower)}:${key}`);
  const [only, other] = entries;
  // `id: int` is short for `id: { type: int }`.
  const key = fields && only?.[0] === 'type' && !other ? only[1].key : `{${(isOrdered ? keys : keys.sort()).join()}}`;
  return { node, entries: new Map(entries), isOrdered, isSpelt, key };
}

export function senseText({ node }: Sense): string {
  return node.kind === 'text' ? node.value.trim() : flowText(yamlOf(node));
}

/** The tokens of an expression, without comments. Only a text keeps its letter case. */
export function codeKey(code: string): string {
  const tokens = tokenize(code, () => NOWHERE).filter(({ kind }) => kind !== 'comment');
  return tokens.map(({ kind, text }) => (kind === 'string' ? text : nameKey(text))).join(' ');
}

function textKey(text: string, shape: ValueShape | undefined): string {
  if (/^(expression|ordering|script|type|selected column)$/.test(shape?.syntax ?? '')) return codeKey(text);
  return shape && (shape.choices ?? (shape.label === 'name' || shape.syntax === 'column'))
    ? nameKey(text)
    : shape?.syntax === 'SQL'
      ? text.trim()
      : text;
}

function isSilent({ key, value }: YamlEntry, field: Field<unknown> | undefined): boolean {
  if (key.value === 'description') return true;
  const fallback = JSON.stringify(field?.fallback);
  return field?.fallback !== undefined && JSON.stringify(field.schema.read(value, ignoreReports)) === fallback;
}
