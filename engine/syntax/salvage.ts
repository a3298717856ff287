import { DIAGNOSTICS, ignoreReports } from './diagnostics';
import { shapeFor, type Fields, type Schema } from './schema';
import { isBlank, itemsIn, plainText, valueOfKey, type YamlEntry, type YamlNode } from './yaml-tree';

const NOWHERE = { start: 0, end: 0 };

/**
 * The most that the schema can read of a half-written node. What it cannot read is left out, and what it needs gets a
 * stand-in. That is for the editor to look names up in, and never for a run.
 */
export function salvaged(node: YamlNode, schema: Schema<unknown>): YamlNode | undefined {
  if (isSound(node, schema)) return node;
  const mended = withPartsSalvaged(node, schema);
  return isReadable(mended, schema) ? mended : undefined;
}

function withPartsSalvaged(node: YamlNode, schema: Schema<unknown>): YamlNode {
  const shape = shapeFor(schema, node);
  const { span } = node;
  switch (shape.kind) {
    case 'list':
      return { kind: 'list', span, items: itemsIn(node).flatMap((item) => salvaged(item, shape.of) ?? []) };
    case 'map':
      return { kind: 'map', span, entries: entriesOf(node).flatMap((entry) => entryFor(entry, shape.of, true)) };
    case 'record':
      return { kind: 'map', span, entries: fieldsOf(node, shape.fields) };
    default:
      return node;
  }
}

function fieldsOf(node: YamlNode, fields: Fields): YamlEntry[] {
  return Object.entries(fields).flatMap(([name, { schema, required }]) => {
    const given = valueOfKey(node, name) && entriesOf(node).find(({ key }) => key.value === name);
    const entry = given ?? { key: plainText(name, NOWHERE), value: plainText('', NOWHERE) };
    return given || required ? entryFor(entry, schema, required) : [];
  });
}

function entryFor({ key, value: written }: YamlEntry, schema: Schema<unknown>, isNeeded: boolean): YamlEntry[] {
  const standIns = isNeeded ? ['', 'null', '1'] : [];
  const value = standIns.reduce(
    (found, text) => found ?? salvaged(plainText(text, NOWHERE), schema),
    salvaged(written, schema),
  );
  return value ? [{ key, value }] : [];
}

/** A lone word where keys belong is the first of them. */
function entriesOf(node: YamlNode): readonly YamlEntry[] {
  if (node.kind === 'map') return node.entries;
  return node.kind === 'text' && !isBlank(node) ? [{ key: node, value: plainText('', node.span) }] : [];
}

function isSound(node: YamlNode, schema: Schema<unknown>): boolean {
  let hasError = false;
  const value = schema.read(node, (code) => void (hasError ||= DIAGNOSTICS[code] === 'error'));
  return value !== undefined && !hasError;
}

function isReadable(node: YamlNode, schema: Schema<unknown>): boolean {
  return schema.read(node, ignoreReports) !== undefined;
}
