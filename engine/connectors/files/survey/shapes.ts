import type { DeclaredColumn } from '../../../algebra/column';
import { datePattern, type DateField, type DatePattern } from '../../../algebra/date-pattern';
import { spellingOf, type Format } from '../../../algebra/storage';
import { hasDate, isNumber, scaleOf } from '../../../algebra/types';
import { declaredPattern, plainDigitsOf } from '../plain-values';
import type { Shape } from './grammar';
import { ANY_TEXT, LONGEST_MOMENT } from './sprinter';

const ISO = { date: datePattern('YYYY-MM-DD'), datetime: datePattern('YYYY-MM-DD HH24:MI:SS') };
const HIGHEST: Partial<Record<DateField, string>> = {
  YYYY: '9999',
  MM: '19',
  DD: '39',
  HH24: '29',
  MI: '59',
  SS: '59',
};
const DOUBLE_DIGITS = 20;

/** The commonest of a column's plain values, where that `delimiter` follows them. */
export function shapeOf(column: DeclaredColumn, format: Format, delimiter: string): Shape | undefined {
  const [{ type, nullable: isNullable }, spelling] = [column, spellingOf(column, format)];
  if (type.kind === 'varchar')
    return type.length === undefined ? { ...ANY_TEXT, isNullable } : { kind: 'text', isNullable, most: type.length };
  if (hasDate(type))
    return momentOf(declaredPattern(type, spelling) ?? ISO[type.kind === 'date' ? 'date' : 'datetime'], isNullable);
  if (type.kind === 'boolean') return { kind: 'boolean', isNullable };
  if (!isNumber(type)) return undefined;
  const { decimal = '.' } = spelling;
  const [most, scale] = type.kind === 'double' ? [DOUBLE_DIGITS, DOUBLE_DIGITS] : [plainDigitsOf(type), scaleOf(type)];
  return {
    kind: 'number',
    isNullable,
    most,
    scale,
    point: /^[.,]$/.test(decimal) && decimal !== delimiter ? decimal : '',
  };
}

function momentOf({ pieces }: DatePattern, isNullable: boolean): Shape | undefined {
  const starts = new Map<DateField, number>();
  let [lowest, highest] = ['', ''];
  for (const piece of pieces) {
    const high = piece.field ? HIGHEST[piece.field] : piece.text;
    if (high === undefined || (piece.field && starts.has(piece.field))) return undefined;
    if (piece.field) starts.set(piece.field, lowest.length);
    [lowest, highest] = [lowest + (piece.field ? '0'.repeat(high.length) : high), highest + high];
  }
  const [year, month, day, hour = -1] = (['YYYY', 'MM', 'DD', 'HH24'] as const).map((field) => starts.get(field));
  const isWhole = year !== undefined && month !== undefined && day !== undefined && lowest.length <= LONGEST_MOMENT;
  return isWhole ? { kind: 'moment', isNullable, lowest, highest, year, month, day, hour } : undefined;
}
