import type { DeclaredColumn } from './column';

export type Type = DecimalType | VarcharType | RowType | RecordType | ListType | { readonly kind: PlainKind };

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  readonly scale: number;
}

export interface VarcharType {
  readonly kind: 'varchar';
  /** In code points. Left out, there is no limit. */
  readonly length?: number;
}

/** Several values as one. No column that users see has this type. */
export interface RowType {
  readonly kind: 'row';
  readonly fields: readonly Type[];
}

/** A nested row, whose columns have names. */
export interface RecordType {
  readonly kind: 'record';
  readonly members: readonly DeclaredColumn[];
}

export interface ListType {
  readonly kind: 'list';
  readonly of: Type;
}

/** `null` is the type of a bare NULL. `unknown` is that of something faulty: it fits anywhere, so errors do not spread. */
type PlainKind =
  'int' | 'bigint' | 'double' | 'date' | 'time' | 'datetime' | 'interval' | 'boolean' | 'blob' | 'null' | 'unknown';

export type TypeKind = Type['kind'];

export const INT: Type = { kind: 'int' };
export const BIGINT: Type = { kind: 'bigint' };
export const DOUBLE: Type = { kind: 'double' };
export const VARCHAR: Type = { kind: 'varchar' };
export const DATE: Type = { kind: 'date' };
export const TIME: Type = { kind: 'time' };
export const DATETIME: Type = { kind: 'datetime' };
export const INTERVAL: Type = { kind: 'interval' };
export const BOOLEAN: Type = { kind: 'boolean' };
export const BLOB: Type = { kind: 'blob' };
export const NULL: Type = { kind: 'null' };
export const UNKNOWN: Type = { kind: 'unknown' };

export const MAX_PRECISION = 38;

/** A decimal with this many digits before and after the point, as far as 38 digits allow. The scale is never given up. */
export function decimal(wholeDigits: number, scale: number): DecimalType {
  return { kind: 'decimal', precision: Math.min(MAX_PRECISION, Math.max(1, wholeDigits + scale)), scale };
}

export function isInteger(type: Type): boolean {
  return type.kind === 'int' || type.kind === 'bigint';
}

export function isExact(type: Type): boolean {
  return isInteger(type) || type.kind === 'decimal';
}

export function isNumber(type: Type): boolean {
  return isExact(type) || type.kind === 'double';
}

export function hasDate(type: Type): boolean {
  return type.kind === 'date' || type.kind === 'datetime';
}

export function isTemporal(type: Type): boolean {
  return hasDate(type) || type.kind === 'time';
}

export function scaleOf(type: Type): number {
  return type.kind === 'decimal' ? type.scale : 0;
}

/** How many digits an exact number can have before its point. */
export function wholeDigitsOf(type: Type): number {
  return type.kind === 'decimal' ? type.precision - type.scale : type.kind === 'bigint' ? 19 : 10;
}

export function typeName(type: Type): string {
  if (type.kind === 'row') return `row(${type.fields.map(typeName).join()})`;
  if (type.kind === 'record')
    return `row(${type.members.map((each) => `${each.name} ${typeName(each.type)}`).join(', ')})`;
  if (type.kind === 'list') return `list(${typeName(type.of)})`;
  if (type.kind === 'decimal') return `decimal(${type.precision},${type.scale})`;
  return type.kind === 'varchar' && type.length !== undefined ? `varchar(${type.length})` : type.kind;
}

export function sameType(a: Type, b: Type): boolean {
  return a === b || (a.kind === b.kind && typeName(a) === typeName(b));
}
