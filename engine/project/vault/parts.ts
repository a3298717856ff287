import { declares, type Entity } from '../../expressions/notes';
import { findNamed, nameKey, namesOf, suggestion } from '../../syntax/names';
import type { Located, Span } from '../../syntax/place';
import type { Named } from '../../syntax/schema';
import { noteOneOf } from '../declaration-notes';
import type { VaultOptions } from '../definitions/vault';
import type { Unit } from '../unit';
import { TABLE_PREFIXES, tableIn, type Part, type Section } from './model';

/** PostgreSQL's names have 63 bytes, and a part's name gets `sat_` and `_history`. */
const LONGEST_NAME = 48;

/** What can be named in a vault. A faulty one has no value, and needs no second message. */
export interface Declared<T> {
  readonly name: string;
  readonly entity: Entity;
  readonly value: T | undefined;
}

export function declared<T>(
  { name, span }: Pick<Named<T>, 'name' | 'span'>,
  value: T | undefined,
  unit: Unit,
  file = unit.object.file,
): Declared<T> {
  const entity: Entity = { kind: 'vault part', name, place: { file, span } };
  if (file === unit.object.file) {
    unit.observe?.(declares(entity));
    checkName(name, span, unit);
  }
  return { name, entity, value };
}

export function checkName(name: string, span: Span, unit: Unit): void {
  if (!/^\p{L}[\p{L}\d_]*$/u.test(name) || new TextEncoder().encode(name).length > LONGEST_NAME)
    unit.report(
      'bad-value',
      span,
      `'${name}' becomes part of tables' names. Use up to ${LONGEST_NAME} letters, digits and _, and start with a letter.`,
    );
}

export function partOf(
  section: Section,
  { name, span, value }: Named<{ readonly description?: string }>,
  vault: VaultOptions,
): Part {
  return { name, span, table: tableIn(vault, `${TABLE_PREFIXES[section]}_${name}`), description: value.description };
}

/** `noun` says what is wanted, as in "hub or role". */
export function oneOf<T>(
  all: readonly Declared<T>[],
  written: Located<string>,
  noun: string,
  unit: Unit,
): T | undefined {
  if (unit.observe)
    noteOneOf(
      all.map(({ entity }) => entity),
      written,
      unit.observe,
    );
  const found = findNamed(all, written.value);
  if (!found)
    unit.report(
      'unknown-object',
      written.span,
      `There is no ${noun} '${written.value}'.${suggestion(written.value, namesOf(all))}`,
    );
  return found?.value;
}

/** Those that are there. */
export function someOf<T>(
  all: readonly Declared<T>[],
  list: readonly Located<string>[],
  noun: string,
  unit: Unit,
): T[] {
  reportRepeats(
    list.map(({ value, span }) => ({ name: value, span })),
    unit,
  );
  return list.flatMap((written) => oneOf(all, written, noun, unit) ?? []);
}

export function reportRepeats(
  all: readonly { readonly name: string; readonly span: Span }[],
  unit: Unit,
  taken: readonly string[] = [],
): void {
  const seen = new Set(taken.map(nameKey));
  for (const { name, span } of all)
    if (seen.size === seen.add(nameKey(name)).size)
      unit.report('duplicate-name', span, `The name '${name}' is already taken here. Choose another.`);
}

export function soundOf<T>(all: readonly Declared<T>[]): T[] {
  return all.flatMap(({ value }) => value ?? []);
}
