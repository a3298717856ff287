import type { Span } from '../syntax/place';
import { shapeFor, type Schema } from '../syntax/schema';
import { entriesIn, itemsIn, textOfKey, type YamlEntry, type YamlNode } from '../syntax/yaml-tree';
import type { Drafts } from './drafts';
import { endOf, endOfEntry } from './yaml-edits';

/** Something that the user has named, or a step of a job. */
export interface Part {
  readonly name: string;
  readonly kind: 'step' | 'action' | 'column' | 'variable' | 'output' | 'other';
  readonly detail?: string;
  readonly head: Span;
  readonly span: Span;
  readonly parts: readonly Part[];
}

/** By the key that holds them. What else has names only refers to parts, as `with` does. */
const KINDS: Readonly<Record<string, Part['kind'] | undefined>> = {
  steps: 'step',
  columns: 'column',
  select: 'column',
  add: 'column',
  rename: 'column',
  cycle: 'column',
  parameters: 'variable',
  variables: 'variable',
  labels: 'variable',
  outputs: 'output',
  cases: 'output',
  inputs: 'output',
  rules: 'other',
  configurations: 'other',
};

/** It needs the file's own text only. */
export function outlineOf(drafts: Drafts, file: string): readonly Part[] {
  const compute = (): Part[] => {
    const schema = drafts.schemaOf(file);
    return schema ? partsIn(drafts.root(file), schema, '', drafts.text(file)) : [];
  };
  return drafts.sources.memo.get('outline', file, compute);
}

function partsIn(node: YamlNode, schema: Schema<unknown>, holder: string, text: string): Part[] {
  const shape = shapeFor(schema, node);
  if (shape.kind === 'list') return itemsIn(node).flatMap((item) => itemParts(item, shape.of, holder, text));
  if (shape.kind === 'record') {
    return entriesIn(node).flatMap(({ key, value }) => {
      const field = Object.hasOwn(shape.fields, key.value) ? shape.fields[key.value] : undefined;
      return field ? partsIn(value, field.schema, key.value, text) : [];
    });
  }
  const kind = KINDS[holder];
  if (shape.kind !== 'map' || !kind) return [];
  const named = (entry: YamlEntry): Part => ({
    name: entry.key.value,
    kind,
    detail: firstLine(entry.value.kind === 'text' ? entry.value.value : textOfKey(entry.value, 'type')?.value),
    head: entry.key.span,
    span: { start: entry.key.span.start, end: endOfEntry(entry, text) },
    parts: partsIn(entry.value, shape.of, '', text),
  });
  return entriesIn(node)
    .filter(({ key }) => key.value.trim() !== '')
    .map(named);
}

/** A step of a job has no name, and goes by what it does. */
function itemParts(item: YamlNode, schema: Schema<unknown>, holder: string, text: string): Part[] {
  const shape = shapeFor(schema, item);
  const parts = partsIn(item, schema, '', text);
  const main = entriesIn(item).find(({ key }) => !['description', 'bypass', 'with'].includes(key.value));
  const isAction = shape.kind === 'record' && ('run' in shape.fields || holder === 'catch');
  if (!main || !isAction) return parts;
  const value = main.value.kind === 'text' ? firstLine(main.value.value) : undefined;
  const [name, detail] =
    holder === 'catch'
      ? ['catch']
      : main.key.value === 'run' && value
        ? [value, 'run']
        : [main.key.value || 'step', value];
  return [
    {
      name,
      kind: 'action',
      detail,
      head: main.key.span,
      span: { start: item.span.start, end: Math.max(main.key.span.end, endOf(item, text)) },
      parts,
    },
  ];
}

function firstLine(text: string | undefined): string | undefined {
  return /\S.{0,60}/.exec(text ?? '')?.[0];
}
