import { shapeFor, type Field, type Forms, type Schema, type Shape, type ValueShape } from '../syntax/schema';
import { entriesIn, isBlank, itemsIn, valueOfKey, type YamlEntry, type YamlNode } from '../syntax/yaml-tree';
import type { Problem } from './diagram';
import type { Problems } from './problems';
import { BLANK, textOf, type Path } from './rewrite/paths';

/** A part of a form. The schema says which there are, so a new key or type of step needs no work here. */
export type Control = TextControl | RecordControl | ListControl;

interface AnyControl {
  readonly key: string;
  readonly path: Path;
  readonly help?: string;
  readonly isRequired?: boolean;
  readonly isGiven: boolean;
}

export interface TextControl extends AnyControl, Pick<ValueShape, 'choices' | 'syntax' | 'names'> {
  readonly kind: 'text';
  readonly value: string;
  /** What holds while it is empty. */
  readonly fallback?: string;
  readonly problems: readonly Problem[];
}

export interface RecordControl extends AnyControl {
  readonly kind: 'record';
  readonly fields: readonly Control[];
}

export interface ListControl extends AnyControl {
  /** The members of a `map` have names that the user chooses. */
  readonly kind: 'list' | 'map';
  readonly members: readonly Control[];
  /** For a list of texts: the empty one that follows them. */
  readonly next?: TextControl;
}

/** The control for a node. Lists of steps are left out, since the diagram is their form. */
export function controlOf(
  schema: Schema<unknown>,
  given: YamlNode | undefined,
  path: Path,
  problems: Pick<Problems, 'take'>,
  root: YamlNode,
): Control | undefined {
  const node = given ?? BLANK;
  const base = { key: String(path.at(-1) ?? ''), path, isGiven: given !== undefined };
  const short = node.kind === 'map' ? undefined : keyOfShortForm(schema);
  const isLong = short !== undefined || (isBlank(node) && schema.shape.kind === 'either');
  const shape = shapeFor(schema, isLong ? { kind: 'map', entries: [], span: node.span } : node);
  const inner = (of: Schema<unknown>, value: YamlNode | undefined, part: string | number): Control[] => {
    const control = controlOf(of, value, [...path, part], problems, root);
    return control ? [control] : [];
  };
  switch (shape.kind) {
    case 'value': {
      const { choices, syntax, names } = shape;
      const value = textOf(node);
      return { ...base, kind: 'text', value, choices, syntax, names, problems: given ? problems.take(node.span) : [] };
    }
    case 'list': {
      if (holdsSteps(shape.of.shape)) return undefined;
      const items = itemsIn(node);
      const [next] = inner(shape.of, undefined, items.length);
      const members = items.flatMap((item, at) => inner(shape.of, item, at));
      return { ...base, kind: 'list', members, next: next?.kind === 'text' ? next : undefined };
    }
    case 'map':
      if (holdsSteps(shape.of.shape)) return undefined;
      return {
        ...base,
        kind: 'map',
        members: entriesIn(node).flatMap((each: YamlEntry) => inner(shape.of, each.value, each.key.value)),
      };
    case 'record': {
      const valueOf = (key: string): YamlNode | undefined => (key === short ? given : valueOfKey(node, key));
      const hidden = keysOfOtherForms(shape.forms, (key) => valueOf(key) !== undefined);
      const fields = Object.entries(shape.fields).flatMap(([key, field]) =>
        hidden.includes(key) || (!valueOf(key) && field.isOffered?.(node, root) === false)
          ? []
          : inner(field.schema, valueOf(key), key).map((each) => described(each, field)),
      );
      return { ...base, kind: 'record', fields };
    }
    default:
      return undefined;
  }
}

/** `id: int` is short for `id: { type: int }`. */
export function keyOfShortForm({ shape }: Schema<unknown>): string | undefined {
  const [short, long] = shape.kind === 'either' ? shape.of : [];
  const fields = long?.shape.kind === 'record' ? Object.entries(long.shape.fields) : [];
  return fields.find(([, { schema }]) => schema.shape === short?.shape)?.[0];
}

function described(control: Control, { help, required: isRequired, fallback }: Field<unknown>): Control {
  const shown = ['string', 'number', 'boolean'].includes(typeof fallback) ? String(fallback) : undefined;
  return { ...control, help, isRequired, ...(control.kind === 'text' && { fallback: shown }) };
}

function keysOfOtherForms(forms: Forms, isGiven: (key: string) => boolean): string[] {
  const named = forms.filter(([first = '']) => isGiven(first));
  const chosen = (named.length > 0 ? named : forms.filter((keys) => keys.some(isGiven))).flat();
  return chosen.length > 0 ? forms.flat().filter((key) => !chosen.includes(key)) : [];
}

function holdsSteps(shape: Shape): boolean {
  if (shape.kind === 'again') return holdsSteps(shape.of().shape);
  return shape.kind === 'typed' || (shape.kind === 'record' && 'run' in shape.fields);
}
