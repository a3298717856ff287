import { touches } from '../syntax/place';
import { shapeFor, type Field, type Schema, type Shape, type ValueShape, type Variant } from '../syntax/schema';
import {
  isBlank,
  type YamlEntry,
  type YamlList,
  type YamlMap,
  type YamlNode,
  type YamlText,
} from '../syntax/yaml-tree';
import type { Drafts } from './drafts';

/** A scalar of a file, with all that stands around it and what the schema wants there. */
export interface Spot {
  readonly scalar: YamlText;
  readonly isKey: boolean;
  /** Left out for a key, and where the schema has no place for the value. */
  readonly shape?: Shape;
  /** From the top of the file inwards. */
  readonly around: readonly Holder[];
  readonly isInFlow: boolean;
}

/** A list or a mapping, and the entry of it that leads on to the scalar. */
export interface Holder {
  readonly node: YamlMap | YamlList;
  readonly shape?: Shape;
  /** Set for a step. */
  readonly types?: readonly Variant[];
  readonly entry?: YamlEntry;
  readonly field?: Field<unknown>;
}

export function spotAt(drafts: Drafts, file: string, offset: number): Spot | undefined {
  const text = drafts.text(file);
  const around: Holder[] = [];
  const spot = (scalar: YamlText, isKey: boolean, shape?: Shape): Spot => {
    return { scalar, isKey, shape, around, isInFlow: around.some(({ node }) => isFlow(node, text)) };
  };
  const descend = (node: YamlNode, schema: Schema<unknown> | undefined): Spot | undefined => {
    const shape = schema && shapeFor(schema, node);
    if (shape?.kind === 'list' && node.kind !== 'list') return descend(node, shape.of);
    if (node.kind === 'text') return spot(node, false, shape);
    if (node.kind === 'list') {
      const item = node.items.findLast((each) => !isLeftOut(each) && touches(each.span, offset));
      around.push({ node, shape });
      return item && descend(item, shape?.kind === 'list' ? shape.of : undefined);
    }
    const entry = node.entries.findLast(({ key, value }) => touches(key.span, offset) || touches(value.span, offset));
    if (!entry) return undefined;
    const field =
      shape?.kind === 'record' && Object.hasOwn(shape.fields, entry.key.value)
        ? shape.fields[entry.key.value]
        : undefined;
    around.push({ node, shape, entry, field, types: schema?.shape.kind === 'typed' ? schema.shape.types : undefined });
    return touches(entry.key.span, offset)
      ? spot(entry.key, true)
      : descend(entry.value, shape?.kind === 'map' ? shape.of : field?.schema);
  };
  const root = drafts.root(file);
  return touches(root.span, offset) ? descend(root, drafts.schemaOf(file)) : undefined;
}

export function syntaxOf(spot: Spot): ValueShape['syntax'] {
  return spot.shape?.kind === 'value' ? spot.shape.syntax : undefined;
}

export function isCode(spot: Spot): boolean {
  return ['expression', 'ordering', 'script'].includes(syntaxOf(spot) ?? '');
}

/** The entry of `steps` that the spot is in, in a dataflow or a container. */
export function stepAround({ around }: Spot): YamlEntry | undefined {
  return around[0]?.entry?.key.value === 'steps' ? around[1]?.entry : undefined;
}

export function isFlow(node: YamlNode, text: string): boolean {
  return node.kind !== 'text' && text[node.span.start] === (node.kind === 'map' ? '{' : '[');
}

/** A value that is not written at all has the place of its key or its list. */
export function isLeftOut(node: YamlNode): boolean {
  return node.kind === 'text' && isBlank(node) && node.source === '';
}
