import type { Report } from './diagnostics';
import { findNamed, nameKey, nearest, suggestion } from './names';
import type { Span } from './place';
import { isBlank, itemsIn, textOfKey, type YamlEntry, type YamlNode } from './yaml-tree';

/** Reads a piece of YAML into a typed value, and describes what it reads, for the editor and the manual. */
export interface Schema<T> {
  readonly shape: Shape;
  /** Gives undefined only after it has reported why. */
  read(node: YamlNode, report: Report): T | undefined;
}

export type Shape =
  | ValueShape
  | { readonly kind: 'list'; readonly of: Schema<unknown> }
  /** Its names start with the `prefix`. */
  | { readonly kind: 'map'; readonly of: Schema<unknown>; readonly prefix?: string }
  | { readonly kind: 'record'; readonly fields: Fields; readonly forms: Forms }
  | { readonly kind: 'either'; readonly of: readonly [short: Schema<unknown>, long: Schema<unknown>] }
  /** What is described elsewhere, or holds itself. */
  | { readonly kind: 'again'; readonly label: string; readonly of: () => Schema<unknown> }
  /** A mapping whose `type` says which keys it has. */
  | { readonly kind: 'typed'; readonly label: string; readonly types: readonly Variant[] };

/** Sets of keys that exclude each other. The first key of each says that it is the one. */
export type Forms = readonly (readonly string[])[];

export interface ValueShape {
  readonly kind: 'value';
  readonly label: string;
  readonly choices?: readonly string[];
  /** What the text is written in, if it is more than a name or a word. */
  readonly syntax?: 'expression' | 'ordering' | 'script' | 'SQL' | 'path' | 'type' | 'column' | 'selected column';
  readonly names?: 'link' | 'secret';
}

export interface Variant {
  readonly name: string;
  readonly help: string;
  readonly schema: Schema<unknown>;
}

export interface Field<T> {
  readonly schema: Schema<NonNullable<T>>;
  readonly help: string;
  readonly required: boolean;
  readonly fallback?: T;
  /** Whether the editor offers it in this mapping of this file. Left out, it always does. */
  readonly isOffered?: (mapping: YamlNode, root: YamlNode) => boolean;
}

export type Fields = Readonly<Record<string, Field<unknown>>>;

export type Values<F extends Fields> = { readonly [K in keyof F]: F[K] extends Field<infer T> ? T : never } & {
  readonly span: Span;
  /** Where each key that was given stands. */
  readonly keySpans: { readonly [K in keyof F]?: Span };
};

export interface Named<T> {
  readonly name: string;
  readonly span: Span;
  readonly value: T;
}

export function required<T extends object | string | number | boolean>(schema: Schema<T>, help: string): Field<T> {
  return { schema, help, required: true };
}

export function optional<T>(schema: Schema<NonNullable<T>>, help: string): Field<T | undefined> {
  return { schema, help, required: false };
}

export function defaulted<T>(schema: Schema<NonNullable<T>>, fallback: NoInfer<T>, help: string): Field<T> {
  return { schema, help, required: false, fallback };
}

/** The same fields, each of which is offered only where `isOffered` says so. */
export function offeredIf<F extends Fields>(
  fields: F,
  isOffered: (key: string, mapping: YamlNode, root: YamlNode) => boolean,
): F {
  const entries = Object.entries(fields).map(([key, field]) => [
    key,
    { ...field, isOffered: isOffered.bind(undefined, key) },
  ]);
  return Object.fromEntries(entries) as F;
}

/** What to do instead, by a key that people look for here in vain. */
export type Misplaced = Readonly<Record<string, string>>;

/** A mapping with fixed keys. */
export function record<F extends Fields>(fields: F, forms: Forms = [], misplaced: Misplaced = {}): Schema<Values<F>> {
  const [all, keys] = [Object.entries(fields), Object.keys(fields)];
  return {
    shape: { kind: 'record', fields, forms },
    read(node, report) {
      const entries = entriesOf(node, report);
      if (!entries) return undefined;
      const given = matchKeys(entries, keys, misplaced, report);
      const keySpans: Record<string, Span | undefined> = {};
      const values: Record<string, unknown> = { span: node.span, keySpans };
      let whole = true;
      for (const [at, [key, field]] of all.entries()) {
        const entry = given[at];
        if (entry) {
          keySpans[key] = entry.key.span;
          whole = (values[key] = field.schema.read(entry.value, report)) !== undefined && whole;
        } else if (field.required) {
          report('missing-key', headOf(node), `'${key}' is missing. ${field.help}`);
          whole = false;
        } else if (field.fallback !== undefined) values[key] = field.fallback;
      }
      return whole ? (values as Values<F>) : undefined;
    },
  };
}

/** A mapping whose keys are names that the user chooses. */
export function mapOf<T>(item: Schema<T>, prefix?: string): Schema<Named<T>[]> {
  return {
    shape: { kind: 'map', of: item, prefix },
    read(node, report) {
      const seen = new Set<string>();
      const read = entriesOf(node, report)?.flatMap(({ key, value: child }) => {
        if (seen.has(nameKey(key.value))) {
          report('duplicate-name', key.span, `'${key.value}' is given twice. Names ignore letter case.`);
          return [];
        }
        seen.add(nameKey(key.value));
        if (key.value === '') report('bad-value', key.span, 'A name cannot be empty.');
        const value = item.read(child, report);
        return [value === undefined ? undefined : { name: key.value, span: key.span, value }];
      });
      return allOrNothing(read);
    },
  };
}

/** The same where the keys are some of many. */
export function keyedBy<T>(keys: readonly string[], item: Schema<T>): Schema<Named<T>[]> {
  return mapped(mapOf(item), (entries, _, report) => {
    for (const { name, span } of entries.filter((each) => !keys.includes(each.name)))
      report('unknown-key', span, `There is no key '${name}' here.${suggestion(name, keys)}`);
    return entries;
  });
}

/** A list. A single value stands for the list of just that value. */
export function listOf<T>(item: Schema<T>): Schema<T[]> {
  return {
    shape: { kind: 'list', of: item },
    read(node, report) {
      return allOrNothing(itemsIn(node).map((child) => item.read(child, report)));
    },
  };
}

/** A key with a short form, and a long form that is a mapping. */
export function shortOrLong<T>(short: Schema<T>, long: Schema<T>): Schema<T> {
  return {
    shape: { kind: 'either', of: [short, long] },
    read: (node, report) => (node.kind === 'map' ? long : short).read(node, report),
  };
}

export function mapped<A, B>(
  schema: Schema<A>,
  change: (value: A, span: Span, report: Report) => B | undefined,
): Schema<B> {
  return {
    shape: schema.shape,
    read(node, report) {
      const value = schema.read(node, report);
      return value === undefined ? undefined : change(value, node.span, report);
    },
  };
}

/** Also keeps its YAML, for what is to be written again. */
export function asWritten<T>(schema: Schema<T>): Schema<{ readonly value: T; readonly node: YamlNode }> {
  return {
    shape: schema.shape,
    read(node, report) {
      const value = schema.read(node, report);
      return value === undefined ? undefined : { value, node };
    },
  };
}

/** Leaves the node for its type to read later, so that its faults do not spoil what stands around it. */
export function typed(label: string, types: readonly Variant[]): Schema<YamlNode> {
  return { shape: { kind: 'typed', label, types }, read: (node) => node };
}

export function again<T>(label: string, of: () => Schema<T>): Schema<T> {
  return { shape: { kind: 'again', label, of }, read: (node, report) => of().read(node, report) };
}

/** The shape that this very node is read by, where the schema allows several. */
export function shapeFor({ shape }: Schema<unknown>, node: YamlNode): Shape {
  if (shape.kind === 'again') return shapeFor(shape.of(), node);
  if (shape.kind === 'either') return shapeFor(shape.of[node.kind === 'map' ? 1 : 0], node);
  const type = shape.kind === 'typed' ? findNamed(shape.types, textOfKey(node, 'type')?.value ?? '') : undefined;
  return type?.schema.shape ?? shape;
}

/** The first key of a mapping: a place for a problem of the whole that does not underline all of it. */
export function headOf(node: YamlNode): Span {
  return (node.kind === 'map' ? node.entries[0]?.key.span : undefined) ?? node.span;
}

function allOrNothing<T>(items: (T | undefined)[] | undefined): T[] | undefined {
  return items?.every((item) => item !== undefined) ? items : undefined;
}

function entriesOf(node: YamlNode, report: Report): readonly YamlEntry[] | undefined {
  if (node.kind === 'map') return node.entries;
  if (isBlank(node)) return [];
  const found = node.kind === 'list' ? 'a list. Leave out the dashes or brackets' : `'${node.value.slice(0, 40)}'`;
  report('bad-value', node.span, `Expected \`key: value\` pairs here, but found ${found}.`);
  return undefined;
}

/** The entry of each key, by its position. A misspelt key counts as the key that it meant, so that one slip gives one message. */
function matchKeys(
  entries: readonly YamlEntry[],
  keys: string[],
  misplaced: Misplaced,
  report: Report,
): (YamlEntry | undefined)[] {
  const given = keys.map((): YamlEntry | undefined => undefined);
  const unknown: YamlEntry[] = [];
  for (const entry of entries) {
    const at = keys.indexOf(entry.key.value);
    if (at < 0) unknown.push(entry);
    else if (given[at]) report('duplicate-name', entry.key.span, `'${entry.key.value}' is given twice.`);
    else given[at] = entry;
  }
  for (const entry of unknown) {
    const { value, span } = entry.key;
    const free = keys.filter((_, at) => !given[at]);
    const elsewhere = misplaced[nearest(value, Object.keys(misplaced)) ?? ''];
    const advice = elsewhere ? ` ${elsewhere}` : suggestion(value, free);
    report('unknown-key', span, `There is no key '${value}' here.${advice}`);
    const meant = nearest(value, free);
    if (meant !== undefined) given[keys.indexOf(meant)] = entry;
  }
  return given;
}
