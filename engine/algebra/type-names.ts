import { suggestion } from '../syntax/names';
import * as types from './types';
import { MAX_PRECISION, type Type } from './types';

const PLAIN = new Map<string, Type>([
  ['int', types.INT],
  ['bigint', types.BIGINT],
  ['double', types.DOUBLE],
  ['varchar', types.VARCHAR],
  ['date', types.DATE],
  ['time', types.TIME],
  ['datetime', types.DATETIME],
  ['timestamp', types.DATETIME],
  ['interval', types.INTERVAL],
  ['boolean', types.BOOLEAN],
  ['blob', types.BLOB],
]);

export const TYPE_WORDS: readonly string[] = [...PLAIN.keys(), 'decimal'];

/** The type of this name, or a sentence that says why there is none. */
export function parseType(text: string): Type | string {
  const match = /^\s*([a-z]+)\s*(?:\(\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?\))?\s*$/.exec(text.toLowerCase());
  const [, name = text, size, scale] = match ?? [];
  if (name === 'decimal') {
    const type = { kind: name, precision: Number(size ?? 0), scale: Number(scale ?? 0) } as const;
    if (type.precision >= 1 && type.precision <= MAX_PRECISION && type.scale <= type.precision) return type;
    return `A decimal is decimal(p,s): p digits in all, from 1 to ${MAX_PRECISION}, and s of them after the point.`;
  }
  if (name === 'varchar' && Number(size) > 0 && scale === undefined) return { kind: name, length: Number(size) };
  const plain = size === undefined ? PLAIN.get(name) : undefined;
  return plain ?? `There is no type '${text}'.${suggestion(name, [...PLAIN.keys(), 'decimal(p,s)'])}`;
}
