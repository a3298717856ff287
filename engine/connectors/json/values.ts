import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import { hasDate, typeName, type Type } from '../../algebra/types';
import { nameKey, suggestion } from '../../syntax/names';
import { givenText, type ParsedRow, type Texts } from '../files/texts';
import { Digits, type Json, type JsonObject } from './parse';

export function isDigits(value: Json | undefined): value is Digits {
  return value instanceof Digits;
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !isList(value) && !isDigits(value);
}

export function jsonText(value: Json): string {
  if (isList(value)) return `[${value.map(jsonText).join()}]`;
  if (isObject(value))
    return `{${Object.entries(value)
      .map(([key, each]) => `${JSON.stringify(key)}:${jsonText(each)}`)
      .join()}}`;
  return isDigits(value) ? value.text : JSON.stringify(value);
}

/** How OData 2 writes a moment. */
const MILLISECONDS = /^\/Date\((-?\d{1,15})(?:\+0000)?\)\/$/;

/** Finds a format's columns in JSON values. */
export class JsonRows {
  private problems: string[] = [];
  private readonly positions = new Map<readonly DeclaredColumn[], Map<string, number>>();

  /** If it `isStrict`, a key that is no column is a problem too. */
  constructor(
    private readonly format: Format,
    private readonly isStrict = false,
  ) {}

  rowOf(value: Json, line: number, text?: string): ParsedRow {
    const { columns } = this.format;
    this.problems = [];
    const values = isObject(value) ? this.members(value, columns, '') : [];
    if (!isObject(value)) this.problems.push(`the row is ${kindOf(value)}, and not an object`);
    return { line, values, text, problem: this.problems.slice(0, 10).join('; ') || undefined };
  }

  private members(object: JsonObject, columns: readonly DeclaredColumn[], path: string): Texts[] {
    const positions = this.positionsOf(columns);
    const values: (Texts | undefined)[] = columns.map(() => undefined);
    const keys = Object.keys(object);
    for (const key of keys) {
      const at = positions.get(key) ?? positions.get(nameKey(key.trim())) ?? -1;
      const name = columns[at] && nameInFile(columns[at]);
      // Of `e` and `E`, the one that is spelt like the column is meant.
      const column = name !== undefined && name !== key && Object.hasOwn(object, name) ? undefined : columns[at];
      if (!column && this.isStrict)
        this.problems.push(
          `${path}${key}: there is no such field.${suggestion(key, columns.map(nameInFile))}`.replace(/\.$/, ''),
        );
      else if (column && values[at] !== undefined) this.problems.push(`${path}${key}: it is given twice`);
      else if (column) values[at] = this.texts(object[key] ?? null, column.type, path + column.name);
    }
    if (path === '' && !this.isStrict && keys.length > 0 && values.every((value) => value === undefined))
      this.problems.push(
        `the row has none of the columns, but ${keys.slice(0, 10).join(', ')}. If the rows are inside it, set 'path'`,
      );
    return values.map((value) => value ?? null);
  }

  private texts(value: Json, type: Type, path: string): Texts {
    if (value === null) return null;
    // A converter from XML writes a list of one as that item.
    if (type.kind === 'list')
      return (isList(value) ? value : [value]).map((item, at) => this.texts(item, type.of, `${path}[${at + 1}]`));
    if (type.kind === 'record' && isObject(value)) return this.members(value, type.members, `${path}.`);
    if (type.kind === 'record' || (type.kind !== 'varchar' && (isList(value) || isObject(value)))) {
      this.problems.push(`${path}: ${kindOf(value)} is no ${type.kind === 'record' ? 'nested row' : typeName(type)}`);
      return null;
    }
    if (typeof value !== 'string') return jsonText(value);
    if (/\p{Cs}/u.test(value)) this.problems.push(`${path}: it holds half a character`);
    const [, milliseconds] = (hasDate(type) && MILLISECONDS.exec(value)) || [];
    return milliseconds ? new Date(Number(milliseconds)).toISOString() : givenText(value, type, this.format);
  }

  private positionsOf(columns: readonly DeclaredColumn[]): Map<string, number> {
    let known = this.positions.get(columns);
    if (!known) {
      const exact = columns.map((column, at) => [nameInFile(column), at] as const);
      known = new Map([...exact.map(([name, at]) => [nameKey(name), at] as const), ...exact]);
      this.positions.set(columns, known);
    }
    return known;
  }
}

function kindOf(value: Json): string {
  return isList(value) ? 'a list' : isObject(value) ? 'an object' : jsonText(value).slice(0, 80);
}
