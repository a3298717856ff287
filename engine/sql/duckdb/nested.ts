import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { asTexts, isNested } from '../../algebra/nested';
import { holdsAll } from '../../algebra/type-rules';
import { sameType, typeName, type Type } from '../../algebra/types';
import { findNamed } from '../../syntax/names';
import { cast, literal, raise, share, shown, text } from './basics';
import { readText } from './read-text';
import { writeText } from './write-text';

/** What the fields of a struct are called. Rowline's own have their positions, since a user's name may be any text. */
export type Naming = (member: DeclaredColumn, at: number) => string;
export const BY_POSITION: Naming = (_, at) => `f${at}`;
export const BY_NAME: Naming = ({ name }) => name;
export const BY_HEADER: Naming = nameInFile;

export interface Fitted {
  /** It has NULL in the place of a value that does not fit. */
  readonly value: string;
  /** A text that names each such value by its path, or NULL. Left out where all fit. */
  readonly problem?: string;
}

type Slot = Pick<DeclaredColumn, 'type' | 'nullable' | 'spelling'>;

/**
 * A nested value as one of another type, whose columns are matched by name. Nothing is rounded or cut. `sql` is repeated,
 * and `path` is SQL for the pieces of its name.
 */
export function fitted(sql: string, from: Type, to: Slot, path: readonly string[], naming = BY_POSITION): Fitted {
  const named = (problem: string): string => `concat(${[...path, problem].join(', ')})`;
  const own = fittedIfGiven(sql, from, to, path, naming);
  if (to.nullable) return own;
  const missing = `WHEN ${sql} IS NULL THEN ${named("': a value is required'")}`;
  return { ...own, problem: `CASE ${missing} ELSE ${own.problem ?? 'NULL'} END` };
}

function fittedIfGiven(sql: string, from: Type, to: Slot, path: readonly string[], naming: Naming): Fitted {
  const { type, spelling } = to;
  const isKept = naming === BY_POSITION && sameType(from, type);
  if (type.kind === 'list' && from.kind === 'list') {
    const [item, number] = [`item${path.length}`, `number${path.length}`];
    const inner = fitted(
      item,
      from.of,
      { type: type.of, nullable: true, spelling },
      [...path, "'['", number, "']'"],
      naming,
    );
    const problems = `list_transform(${sql}, lambda ${item}, ${number}: ${inner.problem})`;
    return {
      value: isKept ? sql : `list_transform(${sql}, lambda ${item}: ${inner.value})`,
      problem: inner.problem && `list_aggregate(${problems}, 'string_agg', '; ')`,
    };
  }
  if (type.kind === 'record' && from.kind === 'record') {
    const parts = type.members.map((member) => {
      const given = findNamed(from.members, member.name);
      const value = given && `struct_extract(${sql}, ${text(naming(given, from.members.indexOf(given)))})`;
      const name = text(path.length > 0 ? `.${member.name}` : member.name);
      return fitted(
        value ?? literal(null, member.type),
        (given ?? member).type,
        member,
        [...path, name],
        value ? naming : BY_POSITION,
      );
    });
    const problems = parts.flatMap(({ problem }) => problem ?? []);
    const packed = `struct_pack(${parts.map(({ value }, at) => `f${at} := ${value}`).join(', ')})`;
    const ifGiven = (value: string): string => `CASE WHEN ${sql} IS NOT NULL THEN ${value} END`;
    return {
      value: isKept ? sql : ifGiven(packed),
      problem: problems.length > 0 ? ifGiven(`nullif(concat_ws('; ', ${problems.join(', ')}), '')`) : undefined,
    };
  }
  if (from.kind === 'null' || isNested(type)) return { value: literal(null, type) };
  if (holdsAll(type, from)) return { value: sameType(from, type) ? sql : cast(sql, type) };
  const given = writeText(sql, from);
  const value = readText(given, type, { spelling, exponents: 'any' });
  const words = text(type.kind === 'varchar' ? ` is too long for ${typeName(type)}` : ` is no ${typeName(type)}`);
  const problem = `concat(${[...path, "': '", shown(given), words].join(', ')})`;
  return { value, problem: `CASE WHEN ${sql} IS NOT NULL AND ${value} IS NULL THEN ${problem} END` };
}

/** The same, failing where a value does not fit. */
export function nestedConversion(sql: string, from: Type, type: Type): string {
  const fit = (value: string): Fitted => fitted(value, from, { type, nullable: true }, []);
  return share([sql], (value) => {
    const { value: converted, problem } = fit(value);
    if (!problem) return converted;
    const message = share([sql], (own) => fit(own).problem ?? '');
    return `CASE WHEN ${problem} IS NOT NULL THEN ${raise`${message}.`} ELSE ${converted} END`;
  });
}

/** Reads JSON that has a string for each value, into a value of `asTexts(type)`. */
export function textsIn(json: string, type: Type, naming = BY_POSITION): string {
  const structureOf = (own: Type): string =>
    own.kind === 'list'
      ? `[${structureOf(own.of)}]`
      : own.kind === 'record'
        ? `{${own.members.map((member, at) => `${JSON.stringify(naming(member, at))}: ${structureOf(member.type)}`).join(', ')}}`
        : '"VARCHAR"';
  return `from_json(${json}, ${text(structureOf(type))})`;
}

/** Reads a nested value back from the text that it is shown as. */
export function readShown(json: string, type: Type): string {
  // DuckDB would read the numbers as doubles. The two marks, which JSON cannot hold, become quotes where a number is between.
  const tokens = text(String.raw`("(?:[^"\\]|\\.)*")|(-?\d[\d.eE+-]*)`);
  const marked = `regexp_replace(${json}, ${tokens}, concat('\\1', chr(1), '\\2', chr(1)), 'g')`;
  const quoted = `replace(replace(${marked}, repeat(chr(1), 2), ''), chr(1), '"')`;
  const slot = { type, nullable: true };
  return share([textsIn(quoted, type, BY_NAME)], (texts) => fitted(texts, asTexts(type), slot, [], BY_NAME).value);
}
